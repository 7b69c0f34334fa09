/* Every kind of number and vector, through a scan, a reduction and a partition. The values are 0
 * and 1, so that their sums are exact, and are checked on the device against closed forms. */
#include "fixture.h"

static void check_type(rn_scalar scalar, uint32_t components) {
    const size_t n = 50000, bytes = rn_scalar_bytes(scalar) * components;
    const array x = array_blank(scalar, bytes, n, 0), y = array_blank(scalar, bytes, n, 0);
    const array total = array_blank(scalar, bytes, 1, 0);
    const bool is_vector = components > 1;
    ASSERT_OK(RN_TRANSFORM(rn_input_indices(device, n), "(char)(i % 500 == 0)", x.buffer));
    ASSERT_OK(RN_SCAN(x.buffer, y.buffer));
    assert_none(RN_MAP(y.buffer, is_vector ? "x.s1" : "x"), "x != (int)i / 500 + 1");
    ASSERT_OK(RN_REDUCE(x.buffer, total.buffer));
    assert_none(RN_MAP(total.buffer, is_vector ? "x.s1" : "x"), "x != 100");
    ASSERT_OK(RN_PARTITION(y.buffer, "i % 2", x.buffer, NULL));
    assert_none(RN_MAP(x.buffer, is_vector ? "x.s1" : "x"), "x != (int)i % 25000 / 250 + 1");
}

static void numbers_and_vectors(void **state) {
    static const struct {
        rn_scalar scalar;
        uint32_t components;
    } types[] = {{RN_F16, 1}, {RN_F64, 1}, {RN_I8, 1},  {RN_U16, 1}, {RN_I64, 1},
                 {RN_U8, 2},  {RN_I8, 16}, {RN_F32, 4}, {RN_F64, 2}, {RN_U64, 8}};
    const bool has_double = rn_device_describe(device)->features & RN_FEATURE_DOUBLE;
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (has_double || types[i].scalar != RN_F64)
            check_type(types[i].scalar, types[i].components);
        arrays_release(state);
    }
}

int run_types(void) {
    const struct CMUnitTest tests[] = {ALGO_TEST(numbers_and_vectors)};
    return RUN_GROUP("types", tests);
}
