/* A stream on the device, between guard bytes, with a copy on the host that says what it should
 * hold. A test changes the copy as the kernel should change the stream, and then compares all of
 * it, so that a write outside a sub-stream shows too. */
#ifndef RUNNEL_TESTS_STREAMS_SAMPLE_H
#define RUNNEL_TESTS_STREAMS_SAMPLE_H

#include "support/guarded.h"
#include "support/seeded.h"

/* x first. */
typedef struct position {
    int64_t at[RN_MAX_RANK];
} position;

typedef struct sample {
    const char *shape;
    rn_arg arg;
    size_t extent[RN_MAX_RANK], count; /* of the stream */
    size_t element_bytes, whole[RN_MAX_RANK], whole_count;
    rn_substream part;
    unsigned char *bytes;
    guarded memory;
    struct sample *next;
} sample;

/* `shape` has the slowest axis first: "5x7", or "20x30[2:7,3:10]" for a sub-stream of that shape.
 * It starts as random bytes, or as random whole numbers for floats. It lasts until the release. */
sample *sample_of(rn_scalar scalar, uint32_t components, const char *shape);
sample *sample_of_structs(size_t element_bytes, const char *shape);
void sample_release_all(void);

/* Sends the copy, after the test has set it. */
void sample_write(const sample *self);
/* Fails unless the device holds what the copy does. */
void sample_check(const sample *self);

/* The position of the stream's nth element in row-major order. */
position sample_position(const sample *self, size_t n);
/* An element in the copy. The position is clamped, as a gather's is. */
void *sample_at(const sample *self, position place);
void *sample_nth(const sample *self, size_t n);
/* Where an instance of `output` reads `input`. */
position sample_resized(const sample *input, const sample *output, position instance);

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */
#define NTH(type, self, n) (*(type *)sample_nth(self, n))
#define AT(type, self, ...) (*(type *)sample_at(self, (position){{__VA_ARGS__}}))
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct shape_name {
    char text[160];
} shape_name;

/* The shape of these extents; by chance as a sub-stream of a larger one. */
shape_name sample_name_shape(seeded *random, const size_t extent[RN_MAX_RANK], uint32_t rank);

#endif
