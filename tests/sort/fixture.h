/* What the tests of sorts, searches and histograms share. */
#ifndef RUNNEL_TESTS_SORT_FIXTURE_H
#define RUNNEL_TESTS_SORT_FIXTURE_H

#include "base/arena.h"
#include "support/device.h"
#include "support/seeded.h"

extern rn_device *device;

int run_number_tests(void);
int run_type_tests(void);
int run_wide_tests(void);
int run_comparator_tests(void);
int run_shape_tests(void);
int run_search_tests(void);
int run_histogram_tests(void);
int run_range_tests(void);
int run_huge_tests(void);

/* What these give lasts until tidy_up(), which follows each test. `data` may be null. */
void *new_memory(size_t count, size_t item_bytes);
rn_buffer *new_buffer(rn_scalar scalar, size_t count, const void *data);
rn_buffer *new_structs(size_t element_bytes, size_t count, const void *data);
rn_buffer *new_slice(rn_buffer *buffer, size_t first, size_t count);
void *contents_of(rn_buffer *buffer);
int tidy_up(void **state);

#define TEST(name) cmocka_unit_test_teardown(name, tidy_up)

/* Names the first element that differs. */
void expect_contents(rn_buffer *buffer, const void *expected, const char *what);

void expect_refusal(rn_status status, const char *phrase);

/* An element of an array, exactly. */
long double number_at(rn_scalar scalar, const void *array, size_t i);

/* The positions of `count` keys in a stable order; NaNs are greatest. */
uint32_t *stable_order(const long double *keys, size_t count, bool is_descending);

/* array[order[i]] */
void *in_order(const void *array, size_t element_bytes, const uint32_t *order, size_t count);

#endif
