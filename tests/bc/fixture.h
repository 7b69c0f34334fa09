/* Images on the host, their trips through the codec, and a plain decoder to check them by. */
#ifndef RUNNEL_TESTS_BC_FIXTURE_H
#define RUNNEL_TESTS_BC_FIXTURE_H

#include "support/device.h"
#include "support/guarded.h"
#include "support/seeded.h"

#define COUNT(items) (sizeof(items) / sizeof *(items))

enum {
    FORMAT_COUNT = RN_BC5_SIGNED + 1,
    MAX_PIXELS = 144 * 40,
};

extern rn_device *device;

/* Whether to try every combination of options. Each one is a kernel to compile. */
extern bool is_thorough;

/* Packed rows. */
typedef struct picture {
    size_t width, height;
    uint32_t channels;
    unsigned char bytes[MAX_PIXELS * 4];
} picture;

/* With room for all levels. */
typedef struct encoded {
    unsigned char bytes[MAX_PIXELS * 2];
} encoded;

unsigned char *pixel_of(picture *image, size_t x, size_t y);

/* Waves, edges and a little noise, from 1 to 255 in every channel. */
picture scenery(size_t width, size_t height, uint32_t channels);

/* Where a picture's buffer lies, and how its rows are padded. */
typedef struct placing {
    guarded_place place;
    size_t padding_bytes;
} placing;

/* The nth of the placings that the device has. Rows of whole pixels unless `n` is large. */
placing placing_of(size_t n);

/* These fail if a byte outside their output changes. */
encoded encode(const picture *image, const rn_bc_desc *desc, placing where);
void decode(const encoded *blocks, const rn_bc_desc *desc, placing where, picture *image);
picture halve(const picture *image, const rn_bc_desc *desc, placing where);

rn_buffer *buffer_of(const void *bytes, size_t size_bytes);

/* From the specification, rounding down, into an image that has its size and channels. */
void model_decode(const unsigned char *blocks, rn_bc_format format, picture *image);

void expect_same(const picture *got, const picture *wanted, int tolerance, const char *what);

/* Each file's tests. */
int test_arguments(void);
int test_decoding(void);
int test_encoding(void);
int test_mipmaps(void);

#define RUN_GROUP(name, tests) test_run_group(device, name, tests, COUNT(tests))

#endif
