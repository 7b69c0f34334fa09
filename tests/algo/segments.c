/* Reductions and scans of runs of keys, and of segments between offsets. */
#include "fixture.h"

static bool starts_run(array keys, size_t i) {
    return i == 0 || keys.u32[i] != keys.u32[i - 1];
}

static void reduce_by_key(void **state) {
    EACH_LENGTH (n) {
        const array keys = array_keys(n), x = array_random(RN_U32, n);
        const array run_keys = array_of(RN_U32, n), sums = array_of(RN_U32, n);
        uint64_t count = 0, runs = 0;
        ASSERT_OK(RN_REDUCE_BY_KEY(keys.buffer, x.buffer, run_keys.buffer, sums.buffer,
                                   .count = RN_OUTPUT(&count)));
        for (size_t i = 0; i < n; i++) {
            if (starts_run(keys, i)) {
                run_keys.u32[runs] = keys.u32[i];
                sums.u32[runs++] = 0;
            }
            sums.u32[runs - 1] += x.u32[i];
        }
        assert_int_equal(count, runs);
        ASSERT_ARRAY(run_keys);
        ASSERT_ARRAY(sums);
        arrays_release(state);
    }
}

static void scan_structs_by_key(void **state) {
    EACH_LENGTH (n) {
        const array keys = array_keys(n), x = array_steps(n), before = array_steps(n);
        ASSERT_OK(RN_SCAN_BY_KEY(keys.buffer, RN_AS(x.buffer, "step"), before.buffer, STEP_OPTIONS,
                                 .is_exclusive = true, .initial = "(step){3, 4, ~0u}"));
        for (size_t i = 0; i < n; i++)
            before.steps[i] = starts_run(keys, i) ? (step){3, 4, UINT32_MAX}
                                                  : step_then(before.steps[i - 1], x.steps[i - 1]);
        ASSERT_ARRAY(before);
        arrays_release(state);
    }
}

/* Empty segments, short ones and one that has most of the input. The last offset is past it. */
static array offsets_for(size_t n, size_t count) {
    const array offsets = array_random(RN_I32, count + 1);
    const size_t most = n / count / 2 + 2;
    for (size_t s = 0, at = n > 3 ? 3 : 0; s <= count; s++) {
        at += s == count / 2 ? n * 2 / 3 : s % 5 ? offsets.u32[s] % most : 0;
        offsets.i32[s] = (int32_t)(s == count ? at + n : at);
    }
    array_upload(offsets);
    return offsets;
}

static void check_sums(size_t n, size_t count) {
    const array x = array_random(RN_U32, n), offsets = offsets_for(n, count);
    const array sums = array_of(RN_U32, count);
    ASSERT_OK(RN_REDUCE_SEGMENTS(RN_FILTER(x.buffer, "x & 3"), offsets.buffer, sums.buffer,
                                 .initial = "9"));
    for (size_t s = 0; s < count; s++) {
        sums.u32[s] = 9;
        for (size_t i = offsets.u32[s]; i < offsets.u32[s + 1] && i < n; i++)
            sums.u32[s] += x.u32[i] & 3 ? x.u32[i] : 0;
    }
    ASSERT_ARRAY(sums);
}

static void reduce_segments(void **state) {
    EACH_LENGTH (n) {
        check_sums(n, n / 3 + 1);
        if (is_wide || n > 16000)
            check_sums(n, 4);
        arrays_release(state);
    }
}

static void reduce_segments_in_order(void **state) {
    (void)state;
    const size_t n = 70001, count = 6;
    const array x = array_steps(n), offsets = offsets_for(n, count), folds = array_steps(count);
    ASSERT_OK(
        RN_REDUCE_SEGMENTS(RN_AS(x.buffer, "step"), offsets.buffer, folds.buffer, STEP_OPTIONS));
    for (size_t s = 0; s < count; s++) {
        folds.steps[s] = (step){0};
        for (size_t i = offsets.u32[s]; i < offsets.u32[s + 1] && i < n; i++)
            folds.steps[s] =
                i == offsets.u32[s] ? x.steps[i] : step_then(folds.steps[s], x.steps[i]);
    }
    ASSERT_ARRAY(folds);
}

static void scan_segments(void **state) {
    EACH_LENGTH (n) {
        const size_t count = n / 20 + 1;
        const array x = array_random(RN_U32, n), offsets = offsets_for(n, count);
        const array sums = array_of(RN_U32, n);
        ASSERT_OK(RN_SCAN_SEGMENTS(x.buffer, offsets.buffer, sums.buffer));
        for (size_t i = 0, s = 0; i < n; i++) {
            while (offsets.u32[s] < i)
                s++;
            sums.u32[i] = x.u32[i] + (i == 0 || offsets.u32[s] == i ? 0 : sums.u32[i - 1]);
        }
        ASSERT_ARRAY(sums);
        arrays_release(state);
    }
}

int run_segments(void) {
    const struct CMUnitTest tests[] = {
        ALGO_TEST(reduce_by_key),   ALGO_TEST(scan_structs_by_key),
        ALGO_TEST(reduce_segments), ALGO_TEST(reduce_segments_in_order),
        ALGO_TEST(scan_segments),
    };
    return RUN_GROUP("keys and segments", tests);
}
