/* Vectors, and lengths that stay on the device. */
#include "fixture.h"

static rn_vector *new_vector(void) {
    rn_vector *vector = NULL;
    ASSERT_OK(rn_vector_create(device, &(rn_buffer_desc){.scalar = RN_U32}, &vector));
    return vector;
}

static void assert_holds(rn_vector *vector, const uint32_t *expected, uint64_t count) {
    uint64_t size = 0;
    ASSERT_OK(rn_vector_size(NULL, vector, &size));
    assert_int_equal(size, count);
    const array got = array_of(RN_U32, count);
    ASSERT_OK(rn_vector_read(NULL, vector, 0, count, got.bytes));
    assert_memory_equal(got.bytes, expected, count * sizeof *expected);
}

static void grows_and_shrinks(void **state) {
    (void)state;
    rn_vector *vector = new_vector();
    const array x = array_random(RN_U32, 1000);
    uint64_t growths = 0;
    for (size_t i = 0; i < 1000; i += 10) {
        const uint64_t capacity = rn_vector_capacity(vector);
        ASSERT_OK(rn_vector_append(NULL, vector, x.u32 + i, 10));
        growths += rn_vector_capacity(vector) != capacity;
    }
    assert_in_range(growths, 1, 8);
    assert_holds(vector, x.u32, 1000);
    ASSERT_OK(rn_vector_resize(NULL, vector, 2));
    ASSERT_OK(rn_vector_resize(NULL, vector, 4));
    ASSERT_OK(rn_vector_shrink(NULL, vector));
    assert_int_equal(rn_vector_capacity(vector), 4);
    assert_holds(vector, (uint32_t[]){x.u32[0], x.u32[1], 0, 0}, 4);
    assert_refused(rn_vector_read(NULL, vector, 3, 2, x.bytes), RN_ERROR_ARGUMENT, "vector of 4");
    assert_int_not_equal(rn_vector_resize(NULL, vector, UINT64_MAX / 8), RN_OK);
    rn_buffer *view = NULL;
    ASSERT_OK(rn_vector_view(NULL, vector, &view));
    rn_vector_release(vector);
    assert_int_equal(rn_buffer_describe(view)->element_count, 4);
    rn_buffer_release(view);
}

static void a_size_on_the_device_feeds_the_next_calls(void **state) {
    rn_vector *kept = new_vector(), *sums = new_vector();
    EACH_LENGTH (n) {
        const array x = array_random(RN_U32, n), expected = array_of(RN_U32, n);
        ASSERT_OK(RN_COPY(x.buffer, kept));
        for (uint32_t bit = 1; bit <= 2; bit++)
            ASSERT_OK(RN_SELECT(RN_LET(kept, "uint bit", bit), "x & bit", kept));
        ASSERT_OK(RN_TRANSFORM(kept, "x >> 2", kept));
        ASSERT_OK(RN_SCAN(kept, sums));
        uint32_t sum = 0, count = 0;
        for (size_t i = 0; i < n; i++)
            if (x.u32[i] % 4 == 3)
                expected.u32[count++] = sum += x.u32[i] >> 2;
        assert_holds(sums, expected.u32, count);
        arrays_release(state);
    }
    rn_vector_release(kept);
    rn_vector_release(sums);
}

static void a_result_on_the_device_limits_an_input(void **state) {
    (void)state;
    const array x = array_random(RN_U32, 50000), limit = array_of(RN_U64, 1);
    const array copy = array_of(RN_U32, 50000);
    ASSERT_OK(RN_COUNT(x.buffer, "i < 33333", limit.buffer));
    uint32_t sum = 0, expected = 0;
    ASSERT_OK(RN_REDUCE(RN_LIMIT(x.buffer, limit.buffer), &sum));
    ASSERT_OK(RN_COPY(RN_LIMIT(x.buffer, limit.buffer), copy.buffer));
    for (size_t i = 0; i < 33333; i++)
        expected += copy.u32[i] = x.u32[i];
    assert_int_equal(sum, expected);
    ASSERT_ARRAY(copy);
}

static void recorded_calls_follow_new_contents(void **state) {
    (void)state;
    const size_t n = 70001;
    const array x = array_of(RN_U32, n), expected = array_of(RN_U32, n);
    rn_vector *kept = new_vector(), *sums = new_vector();
    rn_sequence *sequence = NULL;
    ASSERT_OK(rn_sequence_create(device, &sequence));
    rn_queue *queue = rn_sequence_queue(sequence);
    ASSERT_OK(RN_COPY(x.buffer, kept, .queue = queue));
    for (uint32_t bit = 1; bit <= 2; bit++)
        ASSERT_OK(RN_SELECT(RN_LET(kept, "uint bit", bit), "x & bit", kept, .queue = queue));
    ASSERT_OK(RN_SCAN(kept, sums, .queue = queue));
    for (uint32_t run = 1; run <= 3; run++) {
        uint32_t sum = 0, count = 0;
        for (uint32_t i = 0; i < n; i++) {
            x.u32[i] = i % (run + 3);
            if (x.u32[i] == 3)
                expected.u32[count++] = sum += 3;
        }
        array_upload(x);
        ASSERT_OK(rn_sequence_run(NULL, sequence));
        assert_holds(sums, expected.u32, count);
    }
    rn_sequence_release(sequence);
    rn_vector_release(kept);
    rn_vector_release(sums);
}

int run_vectors(void) {
    const struct CMUnitTest tests[] = {
        ALGO_TEST(grows_and_shrinks),
        ALGO_TEST(a_size_on_the_device_feeds_the_next_calls),
        ALGO_TEST(recorded_calls_follow_new_contents),
        ALGO_TEST(a_result_on_the_device_limits_an_input),
    };
    return RUN_GROUP("vectors", tests);
}
