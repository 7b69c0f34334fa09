/* What is the same on every device: operators and types, bad arguments, queues and lifetimes. */
#include "fixture.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

static void each_built_in_operator(void **state) {
    (void)state;
    static const struct {
        const char *op;
        int16_t of_nothing, of_some;
    } cases[] = {
        {RN_PRODUCT, 1, -630}, {RN_GREATEST, INT16_MIN, 15}, {RN_AND, -1, 2}, {RN_OR, 0, -1}};
    const array none = array_of(RN_I16, 0), some = array_of(RN_I16, 3);
    memcpy(some.bytes, (int16_t[]){-6, 15, 7}, 3 * sizeof(int16_t));
    array_upload(some);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        int16_t result = 0;
        ASSERT_OK(RN_REDUCE(none.buffer, &result, .op = cases[i].op));
        assert_int_equal(result, cases[i].of_nothing);
        ASSERT_OK(RN_REDUCE(some.buffer, &result, .op = cases[i].op));
        assert_int_equal(result, cases[i].of_some);
    }
}

static void vector_elements_and_nans(void **state) {
    (void)state;
    const array x = array_blank(RN_F32, 2 * sizeof(float), 3, 0);
    const array least = array_blank(RN_F32, 2 * sizeof(float), 3, 0);
    memcpy(x.bytes, (float[]){5, 1, NAN, 2, 4, NAN}, 6 * sizeof(float));
    memcpy(least.bytes, (float[]){5, 1, 5, 1, 4, 1}, 6 * sizeof(float));
    array_upload(x);
    ASSERT_OK(RN_SCAN(x.buffer, least.buffer, .op = RN_LEAST));
    ASSERT_ARRAY(least);
}

static void a_large_struct_from_a_map(void **state) {
    (void)state;
    static const char source[] =
        "typedef struct { uint bins[40]; } tally;\n"
        "tally one(uint x) { tally t = {0}; t.bins[x % 40] = 1; return t; }\n"
        "tally add(tally a, tally b) { for (int k = 0; k < 40; k++) a.bins[k] += b.bins[k]; return "
        "a; }";
    const size_t n = 20000;
    const array x = array_random(RN_U32, n), through = array_blank(RN_UNTYPED, 160, n, 0);
    ASSERT_OK(
        RN_SCAN(RN_MAP(x.buffer, "one(x)"), through.buffer, .source = source, .op = "add(a, b)"));
    for (size_t i = 0; i < n * 40; i++)
        through.u32[i] = (i < 40 ? 0 : through.u32[i - 40]) + (x.u32[i / 40] % 40 == i % 40);
    ASSERT_ARRAY(through);
}

/* Names that the library's kernels use too. */
static void the_callers_names_are_its_own(void **state) {
    (void)state;
    const array x = array_of(RN_U32, 1000);
    const rn_input input =
        RN_LET(RN_LET(rn_input_indices(device, 1000), "uint c", 2), "uint end", 3);
    ASSERT_OK(RN_SCAN(RN_MAP(input, "count(x) * c + end // a comment"), x.buffer,
                      .source = "typedef uint value;\r\nvalue count(ulong tile) { return 1; }"));
    for (uint32_t i = 0; i < 1000; i++)
        x.u32[i] = 5 * (i + 1);
    ASSERT_ARRAY(x);
}

static void errors_in_expressions_point_into_them(void **state) {
    (void)state;
    const array x = array_of(RN_U32, 10), steps = array_steps(10);
    uint32_t sum = 0;
    assert_refused(RN_REDUCE(RN_FILTER(RN_MAP(x.buffer, "x"), "x > limit"), &sum), RN_ERROR_SOURCE,
                   "in step 2:1:5: error: 'limit' is not declared");
    assert_refused(RN_REDUCE(x.buffer, &sum, .op = "a + c"), RN_ERROR_SOURCE, "op:1:5: error");
    assert_refused(RN_REDUCE(x.buffer, &sum, .op = "+"), RN_ERROR_SOURCE, "op:2:1: error");
    assert_refused(RN_REDUCE(RN_MAP(x.buffer, "x *"), &sum), RN_ERROR_SOURCE, "in step 1:2:1: ");
    assert_refused(RN_REDUCE(x.buffer, &sum, .source = "\nint f("), RN_ERROR_SOURCE, "error");
    assert_refused(RN_COPY(RN_AS(steps.buffer, "float2"), steps.buffer), RN_ERROR_SOURCE,
                   "12 bytes");
    assert_refused(RN_GATHER(x.buffer, RN_MAP(x.buffer, "x * 0.5f"), x.buffer), RN_ERROR_SOURCE,
                   "must be integers");
}

static void bad_arguments_are_refused_and_change_nothing(void **state) {
    (void)state;
    const array x = array_random(RN_U32, 10), small = array_random(RN_U32, 9);
    const rn_status bad = RN_ERROR_ARGUMENT;
    uint32_t word = 0;
    rn_input long_chain = RN_INPUT(x.buffer);
    for (int i = 0; i <= RN_MAX_STEPS; i++)
        long_chain = RN_MAP(long_chain, "x + 1");
    assert_refused(RN_COPY(long_chain, x.buffer), bad, "at most 12 steps");
    assert_refused(RN_SCAN((rn_buffer *)NULL, x.buffer), bad, "rn_scan: it needs a buffer");
    assert_refused(RN_SCAN(x.buffer, NULL), bad, "`to` is null");
    assert_refused(RN_SCAN(x.buffer, small.buffer), bad, "room for 9 elements, but needs 10");
    assert_refused(RN_SELECT(x.buffer, NULL, x.buffer), bad, "no text");
    assert_refused(RN_COPY(RN_ZIP(x.buffer, "y", small.buffer), x.buffer), bad, "\"y\" has 9");
    assert_refused(RN_COPY(RN_ZIP(x.buffer, "y", NULL), x.buffer), bad, "null buffer");
    assert_refused(RN_COPY(RN_LET(x.buffer, "k", 1), x.buffer), bad, "needs a type");
    assert_refused(RN_COPY(RN_LET(x.buffer, "int k;", 1), x.buffer), bad, "not a declaration");
    assert_refused(RN_COPY(RN_LET(x.buffer, "uchar k", 300), x.buffer), bad, "cannot hold 300");
    assert_refused(RN_COPY(RN_LIMIT(x.buffer, small.buffer), x.buffer), bad, "one ulong");
    assert_refused(RN_COUNT(x.buffer, NULL, &word), bad, "must hold ulong");
    assert_refused(RN_UNIQUE(RN_FILTER(x.buffer, "x"), x.buffer), bad, "cannot have filters");
    assert_refused(RN_SCAN_BY_KEY(small.buffer, x.buffer, x.buffer), bad, "9 keys for 10 elements");
    assert_refused(RN_PARTITION(x.buffer, "x", x.buffer, x.buffer), bad, "overlaps");
    assert_refused(RN_GATHER(array_of(RN_U32, 0).buffer, x.buffer, x.buffer), bad, "nothing");
    assert_refused(RN_FILL(x.buffer, -1), bad, "cannot hold -1");
    assert_refused(
        rn_copy(RN_INPUT(x.buffer), RN_OUTPUT(x.buffer), &(rn_algo_desc){.reserved = {1}}), bad,
        "reserved");
    ASSERT_ARRAY(x);
    ASSERT_ARRAY(small);
}

typedef struct summer {
    rn_queue *queue;
    uint32_t scale, mistakes;
} summer;

static void *keep_summing(void *argument) {
    summer *self = argument;
    const uint32_t n = 40000;
    const rn_input input = RN_LET(rn_input_indices(device, n), "uint k", self->scale);
    for (int run = 0; run < 50; run++) {
        uint32_t sum = 0;
        self->mistakes += RN_REDUCE(RN_MAP(input, "k"), &sum, .queue = self->queue) != RN_OK ||
                          sum != n * self->scale;
    }
    return NULL;
}

static void threads_share_programs_and_scratch(void **state) {
    (void)state;
    summer summers[4] = {{.scale = 1}, {.scale = 2}, {.scale = 3}, {.scale = 4}};
    pthread_t threads[4];
    ASSERT_OK(rn_queue_create(device, &summers[0].queue));
    ASSERT_OK(rn_queue_create(device, &summers[1].queue));
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, keep_summing, &summers[i]), 0);
    for (size_t i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
        rn_queue_release(summers[i].queue);
    }
    rn_algo_trim(device);
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(summers[i].mistakes, 0);
}

/* The sanitised build finds it if the device's programs then keep it alive. */
static void a_buffer_outlives_its_devices_handle(void **state) {
    (void)state;
    rn_device *other = test_open_device();
    rn_buffer *x = NULL;
    ASSERT_OK(rn_buffer_create(other, &(rn_buffer_desc){RN_U8, .extent = {2}, .data = "\2\3"}, &x));
    rn_device_release(other);
    uint64_t sum = 0;
    ASSERT_OK(RN_REDUCE(x, &sum));
    assert_int_equal(sum, 5);
    assert_refused(RN_COPY(x, array_of(RN_U8, 2).buffer), RN_ERROR_ARGUMENT, "another device");
    rn_buffer_release(x);
}

int run_calls(void) {
    const struct CMUnitTest tests[] = {
        ALGO_TEST(each_built_in_operator),
        ALGO_TEST(vector_elements_and_nans),
        ALGO_TEST(a_large_struct_from_a_map),
        ALGO_TEST(the_callers_names_are_its_own),
        ALGO_TEST(errors_in_expressions_point_into_them),
        ALGO_TEST(bad_arguments_are_refused_and_change_nothing),
        ALGO_TEST(threads_share_programs_and_scratch),
        ALGO_TEST(a_buffer_outlives_its_devices_handle),
    };
    return RUN_GROUP("calls", tests);
}
