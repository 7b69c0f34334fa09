/* What the algorithms' tests share: the device, the lengths, and arrays on both sides. */
#ifndef RUNNEL_TESTS_ALGO_FIXTURE_H
#define RUNNEL_TESTS_ALGO_FIXTURE_H

#include "algo/tuning.h"
#include "support/device.h"

extern rn_device *device;
extern algo_tuning *tuning; /* the device's own */
extern bool is_wide;        /* longer inputs too */

/* Makes tiles start from the last, so that each must give up waiting. */
void reverse_tiles(void);

/* Each length at which some schedule changes its ways, ended by SIZE_MAX. */
const size_t *test_lengths(void);
#define EACH_LENGTH(n) for (size_t at_ = 0, (n) = 0; ((n) = test_lengths()[at_]) != SIZE_MAX; at_++)

/* A buffer between guard bytes, and as many elements on the host. Both last until the next
 * arrays_release(). */
typedef struct array {
    rn_buffer *buffer;
    union {
        void *bytes;
        uint8_t *u8;
        int16_t *i16;
        uint32_t *u32;
        int32_t *i32;
        uint64_t *u64;
        float *f32;
        struct step *steps;
    };
} array;

/* Both sides hold a pattern. `skew` elements lie between an aligned address and the first. */
array array_blank(rn_scalar scalar, size_t element_bytes, size_t count, size_t skew);
array array_of(rn_scalar scalar, size_t count);

/* Both sides hold the same random bits. */
array array_random(rn_scalar scalar, size_t count);

/* Keys in runs of all lengths, some of them longer than a tile. */
array array_keys(size_t count);

void array_upload(array a);
void array_download(array a);

/* Fails unless the two sides agree and the guards are whole. */
#define ASSERT_ARRAY(a) array_check(a, __FILE__, __LINE__)
void array_check(array a, const char *file, int line);

int arrays_release(void **state);
#define ALGO_TEST(name) cmocka_unit_test_teardown(name, arrays_release)

/* x -> scale * x + shift. Doing one after another is associative but not commutative. */
typedef struct step {
    uint32_t scale, shift, seal;
} step;

/* The type `step` and the function `then`, which breaks the seal if an operand has none. */
extern const char step_source[];
step step_then(step a, step b);
array array_steps(size_t count);
#define STEP_OPTIONS .source = step_source, .op = "then(a, b)"

bool has_compute(void);
void assert_none(rn_input input, const char *condition);
void assert_refused(rn_status status, rn_status expected, const char *message_part);

int run_each(void);
int run_reduce(void);
int run_scan(void);
int run_compact(void);
int run_segments(void);
int run_vectors(void);
int run_calls(void);
int run_faults(void);
int run_huge(void);
int run_types(void);

#define RUN_GROUP(name, tests) test_run_group(device, name, tests, sizeof(tests) / sizeof *(tests))

#endif
