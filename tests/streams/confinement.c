/* No index or pointer takes a stream kernel outside its own objects. */
#include "streams/fixture.h"
#include "streams/sample.h"

#include <string.h>

static sample *wild_numbers(void) {
    seeded random = {3};
    sample *self = sample_of(RN_I32, 1, "500");
    for (size_t i = 0; i < self->count; i++)
        NTH(uint32_t, self, i) = (uint32_t)seeded_awkward(&random, 32);
    sample_write(self);
    return self;
}

static void test_indices_stay_in_their_arrays(void **state) {
    (void)state;
    sample *index = wild_numbers(), *r = sample_of(RN_U32, 4, "500");
    const uint32_t gain[3] = {7, 7, 7};
    LAUNCH("wild_indices", index->arg, rn_arg_bytes(gain, sizeof gain), r->arg);
    for (size_t i = 0; i < r->count; i++)
        memcpy(sample_nth(r, i), (uint32_t[]){121, 43, 7, 43}, r->element_bytes);
    sample_check(r);
}

/* On the CPU, the addresses are those of the test's own memory. */
static void test_pointers_outside_any_object_read_zero(void **state) {
    (void)state;
    sample *index = sample_of(RN_I32, 1, "64"), *address = sample_of(RN_I64, 1, "64");
    sample *r = sample_of(RN_U32, 4, "64");
    uint32_t canary = 5;
    for (uint32_t i = 0; i < r->count; i++) {
        NTH(uint32_t, index, i) = i;
        NTH(uint64_t, address, i) = i % 3 ? (uintptr_t)&canary : (UINT64_C(0x123) << 48) + i;
        memcpy(sample_nth(r, i),
               (uint32_t[]){0, (i & 1 ? 3U : 4U) + (i & 2 ? 0U : 2U), 12 + i % 4, 12},
               r->element_bytes);
    }
    sample_write(index);
    sample_write(address);
    LAUNCH("wild_pointers", index->arg, address->arg, r->arg);
    sample_check(r);
    assert_int_equal(canary, 5);
}

int run_confinement_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_indices_stay_in_their_arrays),
        cmocka_unit_test(test_pointers_outside_any_object_read_zero),
    };
    return RUN_GROUP("stream confinement", tests);
}
