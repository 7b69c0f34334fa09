/* The disk cache and the C compiler, on the cpu device. A script in the compiler's place counts
 * the builds. */
#include "runtime/fixture.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

typedef struct path {
    char text[256];
} path;

static char root[64];
static char *old_folder, *old_compiler;
static int addend, launch_count;

static path under_root(const char *name) {
    path result;
    snprintf(result.text, sizeof result.text, "%s/%s", root, name);
    return result;
}

static void write_file(const char *name, const char *contents, mode_t mode) {
    const int file = open(under_root(name).text, O_WRONLY | O_CREAT | O_TRUNC, mode);
    assert_int_equal(write(file, contents, strlen(contents)), strlen(contents));
    close(file);
}

static off_t size_of(const char *file) {
    struct stat about;
    return stat(file, &about) ? -1 : about.st_size;
}

static size_t count_files(const char *pattern, path *first) {
    glob_t found = {0};
    glob(under_root(pattern).text, 0, NULL, &found);
    const size_t count = found.gl_pathc;
    if (count && first)
        snprintf(first->text, sizeof first->text, "%s", found.gl_pathv[0]);
    globfree(&found);
    return count;
}

static int make_root(void **state) {
    (void)state;
    snprintf(root, sizeof root, "/tmp/runnel-test-XXXXXX");
    assert_non_null(mkdtemp(root));
    write_file("compiler", "#!/bin/sh\necho >> \"$0.runs\"\nexec cc \"$@\"\n", 0700);
    write_file("compiler.runs", "", 0600);
    write_file("addend.h", "#define ADDEND 1\n", 0600);
    addend = launch_count = 1;
    old_folder = fixture_set("RUNNEL_CACHE_DIR", under_root("above/cache").text);
    old_compiler = fixture_set("RUNNEL_CC", under_root("compiler").text);
    return 0;
}

static int remove_one(const char *file, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    return remove(file);
}

static int remove_root(void **state) {
    (void)state;
    fixture_restore("RUNNEL_CACHE_DIR", old_folder);
    fixture_restore("RUNNEL_CC", old_compiler);
    return nftw(root, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

/* All that a new process would do. */
static rn_status run_afresh(int32_t *value) {
    const rn_source source = {
        .text = "#include \"addend.h\"\nkernel void add(global int *to) { *to += ADDEND; }",
        .include_dirs = (const char *[]){root},
        .include_dir_count = 1};
    rn_device *device = NULL;
    rn_program *program = NULL;
    rn_buffer *buffer = NULL;
    rn_device_open("cpu", &device);
    rn_program_create(device, &source, 1, &program);
    rn_buffer_create(device, &(rn_buffer_desc){RN_I32, .extent = {1}}, &buffer);
    rn_status status = RN_OK;
    for (int i = 0; status == RN_OK && i < launch_count; i++)
        status = RN_LAUNCH(rn_program_kernel(program, 0), RN_GLOBAL(1), buffer);
    if (status == RN_OK)
        rn_buffer_read(NULL, buffer, 0, sizeof *value, value);
    rn_buffer_release(buffer);
    rn_program_release(program);
    rn_device_release(device);
    return status;
}

static bool runs_rightly(void) {
    int32_t value = 0;
    return run_afresh(&value) == RN_OK && value == addend * launch_count;
}

static off_t builds_in_a_run(void) {
    const off_t before = size_of(under_root("compiler.runs").text);
    if (!runs_rightly())
        test_fail("the kernel did not run rightly: %s", rn_error_message());
    return size_of(under_root("compiler.runs").text) - before;
}

static void what_decides_the_code_decides_the_key(void **state) {
    (void)state;
    assert_int_equal(builds_in_a_run(), 1);
    assert_int_equal(builds_in_a_run(), 0);
    write_file("addend.h", "#define ADDEND 2\n", 0600);
    addend = 2;
    assert_int_equal(builds_in_a_run(), 1);
    assert_int_equal(utimensat(AT_FDCWD, under_root("compiler").text, (struct timespec[2]){{0}}, 0),
                     0);
    assert_int_equal(builds_in_a_run(), 1);
    assert_int_equal(builds_in_a_run(), 0);
    assert_int_equal(count_files("above/cache/*", NULL), 3);
}

/* While sources are dumped, every variant that runs is built. */
static void a_tuned_choice_is_remembered(void **state) {
    (void)state;
    char *old_tune = fixture_set("RUNNEL_TUNE", "1"),
         *old_dump = fixture_set("RUNNEL_DUMP_DIR", root);
    launch_count = RN_TUNING_LAUNCHES;
    const off_t tried = builds_in_a_run(), kept = builds_in_a_run();
    fixture_restore("RUNNEL_TUNE", old_tune);
    fixture_restore("RUNNEL_DUMP_DIR", old_dump);
    assert_int_equal(tried, 6);
    assert_int_equal(kept, 1);
}

static void damaged_entries_are_replaced(void **state) {
    (void)state;
    path entry = {""};
    assert_int_equal(builds_in_a_run(), 1);
    assert_int_equal(count_files("above/cache/*", &entry), 1);
    const off_t size = size_of(entry.text), places[] = {0, 20, size / 2};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const int file = open(entry.text, O_WRONLY);
        assert_int_equal(pwrite(file, "damage", 6, places[i]), 6);
        close(file);
        assert_int_equal(builds_in_a_run(), 1);
    }
    assert_int_equal(truncate(entry.text, size - 1), 0);
    assert_int_equal(builds_in_a_run(), 1);
    assert_int_equal(unlink(entry.text) | mkfifo(entry.text, 0600), 0);
    assert_int_equal(builds_in_a_run(), 1);
    assert_int_equal(builds_in_a_run(), 0);
}

static void expect_unused_with_mode(const char *file, mode_t loose, mode_t strict) {
    assert_int_equal(chmod(file, loose), 0);
    assert_int_equal(builds_in_a_run(), 1);
    assert_int_equal(chmod(file, strict), 0);
    assert_int_equal(builds_in_a_run(), 0);
}

static void what_others_can_write_is_not_read(void **state) {
    (void)state;
    path entry = {""};
    assert_int_equal(builds_in_a_run(), 1);
    count_files("above/cache/*", &entry);
    expect_unused_with_mode(under_root("above/cache").text, 0770, 0755);
    expect_unused_with_mode(under_root("above/cache").text, 01777, 0700);
    expect_unused_with_mode(under_root("above").text, 0707, 01777);
    expect_unused_with_mode(entry.text, 0606, 0600);
}

static void what_another_user_owns_is_not_read(void **state) {
    (void)state;
    if (geteuid() != 0)
        test_skip("only root can give a folder away");
    assert_int_equal(builds_in_a_run(), 1);
    assert_int_equal(chown(under_root("above").text, 12345, 0), 0);
    assert_int_equal(builds_in_a_run(), 1);
    assert_int_equal(chown(under_root("above").text, 0, 0), 0);
    assert_int_equal(chown(under_root("above/cache").text, 12345, 0), 0);
    assert_int_equal(builds_in_a_run(), 1);
}

static void a_folder_that_cannot_be_made_costs_only_time(void **state) {
    (void)state;
    write_file("above", "a file", 0600);
    assert_int_equal(builds_in_a_run(), 1);
    assert_int_equal(builds_in_a_run(), 1);
}

static void processes_share_the_cache(void **state) {
    (void)state;
    int children[6];
    for (size_t i = 0; i < COUNT_OF(children); i++)
        children[i] = fixture_fork(runs_rightly);
    for (size_t i = 0; i < COUNT_OF(children); i++)
        fixture_expect_success(children[i]);
    assert_int_equal(count_files("above/cache/*", NULL), 1);
    assert_int_equal(builds_in_a_run(), 0);
}

static path plant(const path *entry, char last_digit, const char *ending, time_t age_seconds) {
    path twin;
    snprintf(twin.text, sizeof twin.text, "%.200s%s", entry->text, ending);
    memset(strrchr(twin.text, '/') + 2, last_digit, 31);
    const int file = open(twin.text, O_WRONLY | O_CREAT, 0600);
    const struct timespec then = {.tv_sec = time(NULL) - age_seconds};
    assert_int_equal(ftruncate(file, 600000) | futimens(file, (struct timespec[]){then, then}), 0);
    close(file);
    return twin;
}

static void old_entries_make_room(void **state) {
    (void)state;
    path entry = {""};
    assert_int_equal(builds_in_a_run(), 1);
    count_files("above/cache/*", &entry);
    assert_int_equal(unlink(entry.text), 0);
    const path newer = plant(&entry, 'a', "", 10), older = plant(&entry, 'b', "", 20);
    const path abandoned = plant(&entry, 'c', ".1.1", 100000),
               foreign = plant(&entry, 'x', "", 100000);
    char *old_limit = fixture_set("RUNNEL_CACHE_MIB", "16");
    const off_t builds = builds_in_a_run();
    fixture_restore("RUNNEL_CACHE_MIB", old_limit);
    assert_int_equal(builds, 1);
    assert_true(size_of(entry.text) > 0 && size_of(newer.text) > 0 && size_of(foreign.text) > 0);
    assert_true(size_of(older.text) < 0 && size_of(abandoned.text) < 0);
}

static bool runs_without_child_signals(void) {
    signal(SIGCHLD, SIG_IGN);
    return runs_rightly();
}

static void trouble_with_the_compiler_is_a_status(void **state) {
    (void)state;
    int32_t value = 0;
    fixture_expect_success(fixture_fork(runs_without_child_signals));
    write_file("compiler", "#!/bin/sh\necho out of ink >&2\nexit 1\n", 0700);
    ASSERT_FAILS(RN_ERROR_DEVICE, "out of ink", run_afresh(&value));
    write_file("compiler", "#!/bin/sh\nexit 0\n", 0700);
    ASSERT_FAILS(RN_ERROR_DEVICE, "no message", run_afresh(&value));
    assert_int_equal(unlink(under_root("compiler").text), 0);
    ASSERT_FAILS(RN_ERROR_NO_DEVICE, "RUNNEL_CC", run_afresh(&value));
}

#define IN_NEW_ROOT(test) cmocka_unit_test_setup_teardown(test, make_root, remove_root)

int run_cache_tests(void) {
    const struct CMUnitTest cache[] = {
        IN_NEW_ROOT(what_decides_the_code_decides_the_key),
        IN_NEW_ROOT(a_tuned_choice_is_remembered),
        IN_NEW_ROOT(damaged_entries_are_replaced),
        IN_NEW_ROOT(what_others_can_write_is_not_read),
        IN_NEW_ROOT(what_another_user_owns_is_not_read),
        IN_NEW_ROOT(a_folder_that_cannot_be_made_costs_only_time),
        IN_NEW_ROOT(processes_share_the_cache),
        IN_NEW_ROOT(old_entries_make_room),
        IN_NEW_ROOT(trouble_with_the_compiler_is_a_status),
    };
    return cmocka_run_group_tests(cache, NULL, NULL);
}
