#include "harness.h"
#include "support/files.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_WORDS = 32,
    NPY_PREFIX_BYTES = 10
};

static char scratch[PATH_MAX];

/* This program is tests/cli/test_cli in the build folder. */
static void find_in_build(char path[PATH_MAX], const char *name) {
    char self[PATH_MAX];
    assert_non_null(realpath("/proc/self/exe", self));
    assert_true(snprintf(path, PATH_MAX, "%s/../../%s", dirname(self), name) < PATH_MAX);
}

int enter_scratch_folder(void **state) {
    (void)state;
    find_in_build(scratch, "tests/cli/scratch-XXXXXX");
    if (!mkdtemp(scratch) || chdir(scratch) != 0 || mkdir("examples", S_IRWXU) != 0)
        return -1;
    for (const source_file *file = test_files; file->name; file++) {
        const char *in_examples = strstr(file->name, "examples/");
        write_file(in_examples ? in_examples : file->name, file->bytes, file->length);
    }
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int leave_scratch_folder(void **state) {
    (void)state;
    return chdir("..") || nftw(scratch, remove_entry, FOPEN_MAX, FTW_DEPTH | FTW_PHYS);
}

static void read_into(contents *into, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        test_fail("there is no %s", path);
    into->length = fread(into->bytes, 1, sizeof into->bytes - 1, file);
    into->bytes[into->length] = '\0';
    assert_true(feof(file));
    fclose(file);
}

const contents *read_file(const char *path) {
    static contents last;
    read_into(&last, path);
    return &last;
}

void write_file(const char *path, const void *bytes, size_t length) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, length, file) != length || fclose(file) != 0)
        test_fail("cannot write %s", path);
}

size_t count_files(const char *pattern) {
    glob_t found = {0};
    size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

const outcome *run_program(const char *program, const char *line) {
    static outcome last;
    char path[PATH_MAX], text[PATH_MAX], *words[MAX_WORDS + 1] = {path};
    find_in_build(path, program);
    snprintf(text, sizeof text, "%s", line);
    for (size_t i = 1; i < MAX_WORDS; i++)
        words[i] = strtok(i == 1 ? text : NULL, " ");

    const int flags = O_WRONLY | O_CREAT | O_TRUNC;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "stdout", flags, DEFFILEMODE);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "stderr", flags, DEFFILEMODE);
    pid_t child = 0;
    int status = 0;
    assert_int_equal(posix_spawn(&child, path, &actions, NULL, words, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    assert_int_equal(waitpid(child, &status, 0), child);

    read_into(&last.out, "stdout");
    read_into(&last.errors, "stderr");
    if (!WIFEXITED(status) || strstr(last.errors.bytes, "Sanitizer"))
        test_fail("%s %s: crashed or leaked: %s", program, line, last.errors.bytes);
    last.status = WEXITSTATUS(status);
    return &last;
}

const outcome *expect_success(const char *line) {
    const outcome *result = run_program("runnel", line);
    if (result->status != 0 || result->errors.length)
        test_fail("runnel %s: status %d: %s", line, result->status, result->errors.bytes);
    return result;
}

const outcome *expect_failure(const char *line, int status, const char *message) {
    const outcome *result = run_program("runnel", line);
    if (result->status != status || !strstr(result->errors.bytes, message) || result->out.length)
        test_fail("runnel %s: expected status %d and '%s', but got %d and '%s%s'", line, status,
                  message, result->status, result->out.bytes, result->errors.bytes);
    return result;
}

void expect_text(const char *text, const char *part) {
    if (!strstr(text, part))
        test_fail("'%s' is not in '%s'", part, text);
}

void write_npy_with_header(const char *path, int version, const char *header, const void *data,
                           size_t data_bytes) {
    static contents file;
    size_t header_bytes = strlen(header), start = NPY_PREFIX_BYTES + (version > 1 ? 2 : 0);
    const char prefix[] = {'\x93', 'N', 'U', 'M', 'P', 'Y', (char)version, 0, (char)header_bytes,
                           0,      0,   0};
    memcpy(file.bytes, prefix, start);
    memcpy(file.bytes + start, header, header_bytes + 1);
    memcpy(file.bytes + start + header_bytes, data, data_bytes);
    write_file(path, file.bytes, start + header_bytes + data_bytes);
}

#define NPY_HEADER "{'descr': %s, 'fortran_order': False, 'shape': %s, }"

void write_npy(const char *path, const char *descr, const char *shape, const void *data,
               size_t data_bytes) {
    char header[UCHAR_MAX];
    snprintf(header, sizeof header, NPY_HEADER "\n", descr, shape);
    write_npy_with_header(path, 1, header, data, data_bytes);
}

void expect_npy(const char *path, const char *descr, const char *shape, const void *data,
                size_t data_bytes) {
    char header[UCHAR_MAX];
    snprintf(header, sizeof header, NPY_HEADER, descr, shape);
    const contents *file = read_file(path);
    assert_memory_equal(file->bytes, "\x93NUMPY\1\0", 8);
    expect_text(file->bytes + NPY_PREFIX_BYTES, header);
    size_t start = NPY_PREFIX_BYTES + (unsigned char)file->bytes[8];
    assert_int_equal(start % 64, 0);
    assert_int_equal(file->bytes[start - 1], '\n');
    assert_int_equal(file->length - start, data_bytes);
    assert_memory_equal(file->bytes + start, data, data_bytes);
}

int main(void) {
    return test_usage() + test_values() + test_arrays() + test_images() + test_outputs() +
               test_convert() !=
           0;
}
