/* Runs the command in a scratch folder that holds kernels.cl, and makes and checks its files
 * without the command's own code for them. */
#ifndef RUNNEL_TESTS_CLI_HARNESS_H
#define RUNNEL_TESTS_CLI_HARNESS_H

#include "support/test.h"

enum {
    MAX_FILE_BYTES = 1 << 18
};

typedef struct contents {
    size_t length;
    char bytes[MAX_FILE_BYTES]; /* terminated */
} contents;

typedef struct outcome {
    int status;
    contents out, errors;
} outcome;

/* cmocka's group set-up and tear-down. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

/* Runs a program of the build folder with the words of `line`. The result lasts until the next run.
 */
const outcome *run_program(const char *program, const char *line);

/* These run `runnel`. A failure's message must contain `message`. */
const outcome *expect_success(const char *line);
const outcome *expect_failure(const char *line, int status, const char *message);

void expect_text(const char *text, const char *part);

/* The result lasts until the next read. */
const contents *read_file(const char *path);
void write_file(const char *path, const void *bytes, size_t length);
size_t count_files(const char *pattern);

/* `descr` and `shape` are Python, such as "'<f4'" and "(2, 3)". */
void write_npy(const char *path, const char *descr, const char *shape, const void *data,
               size_t data_bytes);
void write_npy_with_header(const char *path, int version, const char *header, const void *data,
                           size_t data_bytes);
void expect_npy(const char *path, const char *descr, const char *shape, const void *data,
                size_t data_bytes);

/* Two arguments: an array of these values, and its size. */
#define VALUES(type, ...) (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__})

/* Each file's tests. */
int test_usage(void);
int test_values(void);
int test_arrays(void);
int test_images(void);
int test_outputs(void);
int test_convert(void);

#define RUN_IN_SCRATCH_FOLDER(tests)                                                               \
    cmocka_run_group_tests_name(__func__, tests, enter_scratch_folder, leave_scratch_folder)

#endif
