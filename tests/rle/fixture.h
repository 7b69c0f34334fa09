/* What the run-length tests share: the device, and guarded buffers that end with each test. */
#ifndef RUNNEL_TESTS_RLE_FIXTURE_H
#define RUNNEL_TESTS_RLE_FIXTURE_H

#include "base/arena.h"
#include "support/device.h"
#include "support/seeded.h"

#include <stdlib.h>
#include <string.h>

#define RLE_TEST(name) cmocka_unit_test_teardown(name, release_all)

enum {
    UNWRITTEN = 0xcd
};

extern rn_device *device;
extern bool is_wide; /* the argument `wide` asks for every element size and more random cases */

/* Only decoding works without compute. The second skips the test if there is none. */
bool can_encode(void);
void require_encoding(void);

/* Zeros. */
void *memory(size_t count, size_t item_bytes);

/* A buffer with `desc.data`, or full of UNWRITTEN. Where it can, it ends at an unmapped page. */
rn_buffer *buffer(rn_buffer_desc desc);
rn_buffer *array_of(rn_scalar scalar, size_t count, const void *data);

/* The same, one element past an aligned address. */
rn_buffer *shifted_buffer(rn_buffer_desc desc);

rn_buffer *front_of(rn_buffer *whole, size_t count);
void *contents(rn_buffer *of);
void assert_starts_with(rn_buffer *of, const void *expected, size_t size_bytes);
void assert_unwritten_from(rn_buffer *of, size_t offset_bytes);

/* Also checks every buffer's guards. */
int release_all(void **state);

void assert_refused(rn_status status, rn_status expected, const char *words);

/* Runs of random elements, whose lengths are mostly up to `longest`. */
unsigned char *runny_elements(seeded *random, size_t count, size_t element_bytes, uint32_t longest);

/* The path of a file in ../shared/data. Skips the test if it is not there. */
const char *shared_file(const char *name);

int test_runs(void);
int test_masks(void);
int test_packets(void);
int test_tiff(void);
int test_rnl(void);
int test_huge(void);

#endif
