/* A cache whose disk is full or read-only, or whose writer is killed. The linker sends the
 * library's calls here. */
#include "load/errands.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef enum trouble {
    TROUBLE_NONE,
    TROUBLE_READ_ONLY,
    TROUBLE_FULL,
    TROUBLE_KILLED,
} trouble;

enum {
    ROOM_BYTES = 1000 /* less than any entry */
};

static trouble current;
static uint32_t times_met;
static int entry_file = -1;
static char folder[32];

int real_openat(int directory, const char *name, int flags, ...) __asm__("__real_openat");
int troubled_openat(int directory, const char *name, int flags, ...) __asm__("__wrap_openat");
ssize_t real_write(int file, const void *bytes, size_t count) __asm__("__real_write");
ssize_t troubled_write(int file, const void *bytes, size_t count) __asm__("__wrap_write");

int troubled_openat(int directory, const char *name, int flags, ...) {
    if (!(flags & O_CREAT))
        return real_openat(directory, name, flags);
    if (current != TROUBLE_READ_ONLY)
        return entry_file = real_openat(directory, name, flags, 0600);
    times_met++;
    errno = EROFS;
    return -1;
}

ssize_t troubled_write(int file, const void *bytes, size_t count) {
    if (current == TROUBLE_NONE || file != entry_file)
        return real_write(file, bytes, count);
    const size_t room_bytes = ROOM_BYTES - (size_t)lseek(file, 0, SEEK_CUR);
    if (room_bytes)
        return real_write(file, bytes, count < room_bytes ? count : room_bytes);
    if (current == TROUBLE_KILLED)
        (void)raise(SIGKILL);
    times_met++;
    entry_file = -1;
    errno = ENOSPC;
    return -1;
}

/* Gives how many there were. */
static size_t remove_files(const char *ending) {
    char pattern[64];
    glob_t found = {0};
    snprintf(pattern, sizeof pattern, "%s/*%s", folder, ending);
    glob(pattern, 0, NULL, &found);
    const size_t count = found.gl_pathc;
    for (size_t i = 0; i < count; i++)
        assert_int_equal(unlink(found.gl_pathv[i]), 0);
    globfree(&found);
    return count;
}

static int make_folder(void **state) {
    (void)state;
    snprintf(folder, sizeof folder, "/tmp/runnel-test-XXXXXX");
    return !mkdtemp(folder) || setenv("RUNNEL_CACHE_DIR", folder, 1);
}

static int remove_folder(void **state) {
    (void)state;
    remove_files("");
    return rmdir(folder);
}

static void a_disk_that_takes_nothing_costs_only_time(void **state) {
    (void)state;
    for (current = TROUBLE_READ_ONLY; current <= TROUBLE_FULL; current++) {
        times_met = 0;
        ASSERT_OK(errand_run_afresh(ERRAND_KERNEL));
        assert_int_equal(times_met, 1);
        assert_int_equal(remove_files(""), 0);
    }
    current = TROUBLE_NONE;
}

static void a_killed_writer_leaves_no_entry(void **state) {
    (void)state;
    const pid_t child = fork();
    if (child == 0) {
        current = TROUBLE_KILLED;
        _exit((int)errand_run_afresh(ERRAND_KERNEL));
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    assert_int_equal(remove_files(".kernel"), 0);
    ASSERT_OK(errand_run_afresh(ERRAND_KERNEL));
    assert_int_equal(remove_files(".kernel"), 1);
}

int main(void) {
    const struct CMUnitTest disk[] = {cmocka_unit_test(a_disk_that_takes_nothing_costs_only_time),
                                      cmocka_unit_test(a_killed_writer_leaves_no_entry)};
    return cmocka_run_group_tests(disk, make_folder, remove_folder);
}
