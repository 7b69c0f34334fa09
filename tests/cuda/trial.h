/* One run of a CUDA program's kernels on the device under test. */
#ifndef RUNNEL_TESTS_CUDA_TRIAL_H
#define RUNNEL_TESTS_CUDA_TRIAL_H

#include "support/guarded.h"
#include "support/test.h"

enum {
    TRIAL_MAX_BUFFERS = 4
};

typedef enum trial_input {
    INPUT_BYTES,
    INPUT_INTS,
    INPUT_WHOLE_FLOATS, /* small, so that sums of products are exact */
} trial_input;

typedef union trial_data {
    void *any;
    uint8_t *bytes;
    int32_t *ints;
    uint32_t *naturals;
    float *floats;
} trial_data;

typedef struct trial trial;

typedef struct cuda_program {
    const char *name; /* of its file in programs/ */
    trial_input input;
    size_t input_count, output_count; /* outputs take four bytes each */
    bool is_in_place;                 /* the output starts as the input */
    double tolerance;                 /* relative, for floats; 0: equal bits */
    /* Launches what the program's main() does. */
    void (*launch)(trial *t);
    /* In plain C. `out` starts as zeros. */
    void (*compute)(trial_data in, trial_data out);
} cuda_program;

extern const cuda_program cuda_programs[];
extern const size_t cuda_program_count;

struct trial {
    const cuda_program *subject;
    rn_device *device;
    rn_program *program;
    trial_data input, expected, actual;
    rn_buffer *in, *out;
    guarded buffers[TRIAL_MAX_BUFFERS];
    size_t buffer_count;
};

/* As between <<< and >>>. A second extent of zero is one. */
typedef struct trial_shape {
    size_t grid[2], block[2];
    size_t shared_bytes;
} trial_shape;

/* A cmocka test and its teardown. The state is a trial with its subject and device. */
void trial_against_plain_c(void **state);
void trial_against_nvcc(void **state);
int trial_release(void **state);

/* The trial owns these buffers. */
rn_buffer *trial_zeros(trial *t, size_t size_bytes);
rn_buffer *trial_input_from(trial *t, size_t offset_bytes);

void trial_launch(trial *t, const char *kernel, trial_shape shape, const rn_arg *args,
                  size_t count);
#define LAUNCH(t, kernel, shape, ...)                                                              \
    trial_launch(t, kernel, shape, RN_ARGS(__VA_ARGS__),                                           \
                 sizeof RN_ARGS(__VA_ARGS__) / sizeof(rn_arg))
#define SHAPE(...) ((trial_shape){__VA_ARGS__})

#endif
