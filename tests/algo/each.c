/* Fill, iota, copy, transform, gather and scatter. */
#include "fixture.h"

#include <string.h>

static void fill_and_iota(void **state) {
    EACH_LENGTH (n) {
        const array sevens = array_of(RN_I16, n), ramp = array_of(RN_F32, n);
        ASSERT_OK(RN_FILL(sevens.buffer, -7));
        ASSERT_OK(RN_IOTA(ramp.buffer, 10, -0.5));
        for (size_t i = 0; i < n; i++) {
            sevens.i16[i] = -7;
            ramp.f32[i] = 10 - (float)i / 2;
        }
        ASSERT_ARRAY(sevens);
        ASSERT_ARRAY(ramp);
        arrays_release(state);
    }
}

static void structs_need_no_name_to_be_moved(void **state) {
    (void)state;
    const array from = array_steps(100), to = array_steps(100), filled = array_steps(50);
    ASSERT_OK(RN_COPY(from.buffer, to.buffer));
    memcpy(to.bytes, from.bytes, 100 * sizeof(step));
    ASSERT_ARRAY(to);
    ASSERT_OK(RN_FILL(filled.buffer, rn_arg_bytes(from.steps, sizeof(step))));
    for (size_t i = 0; i < 50; i++)
        filled.steps[i] = from.steps[0];
    ASSERT_ARRAY(filled);
}

static void transform_with_zips_and_lets(void **state) {
    EACH_LENGTH (n) {
        const array x = array_random(RN_U8, n), y = array_random(RN_U32, n + 3);
        const rn_input scaled =
            RN_MAP(RN_LET(RN_ZIP(x.buffer, "y", y.buffer), "uint k", n), "(uint2)(x * k, y)");
        ASSERT_OK(RN_TRANSFORM(scaled, "x.x + x.y + i", y.buffer));
        for (size_t i = 0; i < n; i++)
            y.u32[i] += (uint32_t)(x.u8[i] * n + i);
        ASSERT_ARRAY(y);
        arrays_release(state);
    }
}

static void an_output_may_overlap_its_input(void **state) {
    (void)state;
    const array a = array_random(RN_U32, 50000);
    rn_buffer *front = NULL, *back = NULL;
    ASSERT_OK(rn_buffer_slice(a.buffer, 0, 49996, &front));
    ASSERT_OK(rn_buffer_slice(a.buffer, 4, 49996, &back));
    ASSERT_OK(RN_COPY(front, back));
    rn_buffer_release(front);
    rn_buffer_release(back);
    memmove(a.u32 + 4, a.u32, 49996 * sizeof *a.u32);
    ASSERT_ARRAY(a);
}

static void gather_clamps(void **state) {
    EACH_LENGTH (n) {
        const array from = array_random(RN_U32, 300), at = array_random(RN_I16, n);
        const array to = array_of(RN_U32, n);
        ASSERT_OK(RN_GATHER(RN_MAP(from.buffer, "x + 1"), RN_MAP(at.buffer, "x >> 6"), to.buffer));
        for (size_t i = 0; i < n; i++) {
            const int index = at.i16[i] >> 6;
            to.u32[i] = from.u32[index < 0 ? 0 : index > 299 ? 299 : index] + 1;
        }
        ASSERT_ARRAY(to);
        arrays_release(state);
    }
}

static void scatter_drops_and_keeps(void **state) {
    EACH_LENGTH (n) {
        const array from = array_random(RN_U32, n), to = array_random(RN_U32, n);
        const rn_input backwards =
            RN_MAP(RN_LET(rn_input_indices(device, n), "long n", n), "n + 5 - 2 * (long)i");
        const rn_status status = RN_SCATTER(RN_FILTER(from.buffer, "x & 3"), backwards, to.buffer);
        if (!has_compute()) {
            assert_refused(status, RN_ERROR_UNSUPPORTED, "compute");
            return;
        }
        ASSERT_OK(status);
        for (size_t i = 0; i < n; i++)
            if (from.u32[i] & 3 && n + 5 - 2 * i < n)
                to.u32[n + 5 - 2 * i] = from.u32[i];
        ASSERT_ARRAY(to);
        arrays_release(state);
    }
}

static void scatter_by_a_permutation(void **state) {
    (void)state;
    if (!has_compute())
        test_skip("the device lacks compute shaders");
    const array from = array_random(RN_U8, 1001), at = array_of(RN_U64, 1001);
    const array to = array_of(RN_U8, 1000);
    for (size_t i = 0; i < 1001; i++) {
        at.u64[i] = i * 10 % 1001;
        if (at.u64[i] < 1000)
            to.u8[at.u64[i]] = from.u8[i];
    }
    array_upload(at);
    ASSERT_OK(RN_SCATTER(from.buffer, at.buffer, to.buffer));
    ASSERT_ARRAY(to);
}

int run_each(void) {
    const struct CMUnitTest tests[] = {
        ALGO_TEST(fill_and_iota),
        ALGO_TEST(structs_need_no_name_to_be_moved),
        ALGO_TEST(transform_with_zips_and_lets),
        ALGO_TEST(an_output_may_overlap_its_input),
        ALGO_TEST(gather_clamps),
        ALGO_TEST(scatter_by_a_permutation),
        ALGO_TEST(scatter_drops_and_keeps),
    };
    return RUN_GROUP("element-wise algorithms", tests);
}
