/* The conformance suite: runs every case of the kernel files on RUNNEL_DEVICE.
 *
 *     test_conformance [FILE[:KERNEL]]...
 *
 * FILE and KERNEL are shell patterns, and FILE is the name of a file in kernels/ without its
 * extension, or "host" for the tests written in C. A FILE that ends in ".cl" is read from disk. */
#include "conformance/host.h"
#include "support/device.h"
#include "support/files.h"
#include "support/twin/check.h"
#include "support/twin/reference.h"
#include "support/twin/subject.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_CASES = 256,
    MAX_NAME_BYTES = 512
};

typedef struct suite {
    rn_device *device;
    const char *kernel_pattern;
    size_t test_count;
    int failure_count;
} suite;

typedef struct loaded_case {
    const twins *pair;
    const case_entry *entry;
} loaded_case;

static void run_case(void **state) {
    const loaded_case *loaded = *state;
    assert_true(check_case(loaded->pair, loaded->entry));
}

static void run_chosen(suite *all, const char *group, const struct CMUnitTest *tests,
                       size_t count) {
    struct CMUnitTest chosen[MAX_CASES];
    size_t chosen_count = 0;
    for (size_t i = 0; i < count; i++)
        if (fnmatch(all->kernel_pattern, tests[i].name, 0) == 0)
            chosen[chosen_count++] = tests[i];
    all->test_count += chosen_count;
    if (chosen_count)
        all->failure_count += test_run_group(all->device, group, chosen, chosen_count);
}

static void run_file(suite *all, const source_file *file) {
    twins pair = {all->device, subject_load(all->device, file), reference_load(all->device, file)};
    struct CMUnitTest tests[MAX_CASES];
    loaded_case cases[MAX_CASES];
    size_t count = 0;
    if (!pair.program || !pair.reference) {
        print_message("[  FAILED  ] %s does not compile\n", file->name);
        all->failure_count++;
    } else {
        for (const case_entry *entry = pair.reference->first; entry; entry = entry->next, count++) {
            assert_true(count < MAX_CASES);
            cases[count] = (loaded_case){&pair, entry};
            tests[count] = (struct CMUnitTest){entry->kernel, run_case, NULL, NULL, &cases[count]};
        }
        run_chosen(all, file->name, tests, count);
    }
    rn_program_release(pair.program);
}

static void run_file_on_disk(suite *all, const char *path) {
    FILE *stream = fopen(path, "r");
    char *text = NULL;
    size_t capacity = 0;
    ssize_t length = stream ? getdelim(&text, &capacity, '\0', stream) : -1;
    if (length < 0)
        test_fail("cannot read %s", path);
    fclose(stream);
    run_file(all, &(source_file){path, text, (uint32_t)length, 0});
    free(text);
}

static void run_selection(suite *all, const char *selection) {
    char name[MAX_NAME_BYTES], pattern[MAX_NAME_BYTES + sizeof "kernels/.cl"];
    const char *colon = strchrnul(selection, ':');
    snprintf(name, sizeof name, "%.*s", (int)(colon - selection), selection);
    snprintf(pattern, sizeof pattern, "kernels/%s.cl", name);
    all->kernel_pattern = *colon ? colon + 1 : "*";
    if (fnmatch("*.cl", name, 0) == 0)
        run_file_on_disk(all, name);
    for (const source_file *file = test_files; file->name; file++)
        if (fnmatch(pattern, file->name, 0) == 0)
            run_file(all, file);
    if (fnmatch(name, "host", 0) == 0) {
        struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(host_printf, all->device),
            cmocka_unit_test_prestate(host_buffer_past_4_gib, all->device),
            cmocka_unit_test_prestate(host_variants_agree, all->device),
        };
        run_chosen(all, "host", tests, COUNT_OF(tests));
    }
}

int main(int argc, char **argv) {
    suite all = {.device = test_open_device()};
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (argc == 1)
        run_selection(&all, "*");
    for (int i = 1; i < argc; i++)
        run_selection(&all, argv[i]);
    rn_device_release(all.device);
    printf("%zu cases, %d failures\n", all.test_count, all.failure_count);
    return all.failure_count || !all.test_count;
}
