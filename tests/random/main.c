/* Runs random kernels on RUNNEL_DEVICE, and compares them with their plain C build.
 *
 *     test_random [--seed FIRST] [--count N] [--shrink] [--print]
 *
 * A kernel that fails is saved as random-SEED.cl, which test_conformance can run. --shrink first
 * drops every part that the failure does not need. --print only shows the kernels. */
#include "random/generate.h"
#include "support/device.h"
#include "support/test.h"
#include "support/twin/check.h"
#include "support/twin/reference.h"
#include "support/twin/subject.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LIMIT_SECONDS = 300,
    EXIT_USAGE = 2,
    EXIT_WRONG_RESULT = 10,
    EXIT_REFUSED = 11,
};

typedef struct options {
    uint64_t first_seed, count;
    bool shrinks, prints;
} options;

static int check_text(const char *text) {
    source_file file = {"random.cl", text, (uint32_t)strlen(text), 0};
    rn_device *device = test_open_device();
    twins pair = {device, subject_load(device, &file), reference_load(device, &file)};
    int status = !pair.program || !pair.reference           ? EXIT_REFUSED
                 : check_case(&pair, pair.reference->first) ? EXIT_SUCCESS
                                                            : EXIT_WRONG_RESULT;
    rn_program_release(pair.program);
    rn_device_release(device);
    return status;
}

/* Gives the wait status of a process of its own, so that a crash or a hang is just a failure. */
static int check_kernel(recipe *plan, bool is_quiet) {
    char *text = generate_kernel(plan);
    pid_t child = fork();
    if (child == 0) {
        if (is_quiet && !(freopen("/dev/null", "w", stdout) && freopen("/dev/null", "w", stderr)))
            exit(EXIT_FAILURE);
        alarm(LIMIT_SECONDS);
        int status = check_text(text);
        free(text);
        exit(status);
    }
    free(text);
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child)
        test_fail("cannot run a child process");
    if (WIFSIGNALED(status) && !is_quiet)
        printf("  %s\n", strsignal(WTERMSIG(status)));
    return status;
}

static void shrink(recipe *plan, int failure) {
    for (bool has_shrunk = true; has_shrunk;) {
        has_shrunk = false;
        for (uint32_t part = 0; part < plan->part_count;) {
            if (!plan->is_dropped[part]) {
                plan->is_dropped[part] = true;
                plan->is_dropped[part] = check_kernel(plan, true) == failure;
                has_shrunk |= plan->is_dropped[part];
            }
            part = plan->is_dropped[part] ? plan->part_ends[part] : part + 1;
        }
    }
    check_kernel(plan, false);
}

static void write_kernel(recipe *plan, FILE *stream) {
    char *text = generate_kernel(plan);
    fputs(text, stream);
    free(text);
}

static void save(recipe *plan) {
    char path[64];
    snprintf(path, sizeof path, "random-%" PRIu64 ".cl", plan->seed);
    FILE *stream = fopen(path, "w");
    if (!stream)
        test_fail("cannot write %s", path);
    write_kernel(plan, stream);
    assert_int_equal(fclose(stream), 0);
    printf("Seed %" PRIu64 " failed: see %s\n", plan->seed, path);
}

static bool passes(recipe *plan, const options *chosen) {
    int status = check_kernel(plan, false);
    if (WIFEXITED(status) && WEXITSTATUS(status) == TEST_EXIT_SKIPPED)
        exit(TEST_EXIT_SKIPPED);
    if (status != 0 && chosen->shrinks)
        shrink(plan, status);
    if (status != 0)
        save(plan);
    return status == 0;
}

static _Noreturn void refuse_usage(void) {
    fputs("usage: test_random [--seed FIRST] [--count N] [--shrink] [--print]\n", stderr);
    exit(EXIT_USAGE);
}

static uint64_t parse_number(const char *text) {
    char *end = NULL;
    uint64_t number = strtoull(text, &end, 10);
    if (end == text || *end)
        refuse_usage();
    return number;
}

static options parse_options(int argc, char **argv) {
    static const struct option known[] = {{"seed", required_argument, NULL, 's'},
                                          {"count", required_argument, NULL, 'c'},
                                          {"shrink", no_argument, NULL, 'k'},
                                          {"print", no_argument, NULL, 'p'},
                                          {0}};
    options chosen = {.first_seed = 1, .count = 1};
    for (int letter; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        switch (letter) {
        case 's': chosen.first_seed = parse_number(optarg); break;
        case 'c': chosen.count = parse_number(optarg); break;
        case 'k': chosen.shrinks = true; break;
        case 'p': chosen.prints = true; break;
        default: refuse_usage();
        }
    }
    if (optind < argc)
        refuse_usage();
    return chosen;
}

int main(int argc, char **argv) {
    options chosen = parse_options(argc, argv);
    setvbuf(stdout, NULL, _IOLBF, 0);
    uint64_t failure_count = 0;
    for (uint64_t i = 0; i < chosen.count; i++) {
        recipe plan = {.seed = chosen.first_seed + i};
        if (chosen.prints)
            write_kernel(&plan, stdout);
        else
            failure_count += !passes(&plan, &chosen);
    }
    if (!chosen.prints)
        printf("%" PRIu64 " kernels, %" PRIu64 " failures\n", chosen.count, failure_count);
    return failure_count != 0;
}
