/* What the tests of prebuilt code share: a `cpu` device without a C compiler or a cache, and arrays
 * of whole numbers in any type. */
#ifndef RUNNEL_TESTS_AHEAD_FIXTURE_H
#define RUNNEL_TESTS_AHEAD_FIXTURE_H

#include "base/arena.h"
#include "support/seeded.h"
#include "support/test.h"

#include <runnel/runnel.h>

/* Around each size at which an algorithm changes its ways. */
#define FIXTURE_LENGTHS                                                                            \
    { 0, 1, 33, 4097, 8193, 16385, 70001, 270001 }

extern rn_device *device;

/* The caller releases it. Null is the usual compiler. */
rn_device *fixture_open(const char *compiler);

int fixture_set_up(void **state);
int fixture_tear_down(void **state);

/* These last until fixture_clear(). */
rn_buffer *fixture_buffer(rn_device *owner, rn_buffer_desc desc);
#define BUFFER(...) fixture_buffer(device, (rn_buffer_desc){__VA_ARGS__})
double *fixture_numbers(size_t count);
double *fixture_random(size_t count, int least, int most);
/* At an address that only its type is aligned to. Null is zeros. */
rn_buffer *fixture_array(rn_scalar type, const double *numbers, size_t count);
void fixture_clear(void);

/* That the buffer starts with these. */
void fixture_expect(rn_buffer *buffer, const double *numbers, size_t count);
void fixture_expect_same(rn_buffer *found, rn_buffer *expected);

/* That a call failed for want of code, and says what to do. */
void fixture_expect_no_code(rn_status status);

#endif
