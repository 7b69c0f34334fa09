/* Arguments: what each kind of parameter takes, and the message when it does not. */
#include "runtime/fixture.h"

#include <string.h>

typedef struct pair {
    int8_t tag;
    int64_t value;
} pair;

/* Launches keep_values with one argument replaced. */
static rn_status keep_with(rn_buffer *to, size_t index, rn_arg replacement) {
    const pair both = {3, 1000};
    const float vector[3] = {1, 2, 3};
    rn_arg args[8];
    memcpy(args,
           RN_ARGS(to, -128, UINT32_MAX, INT64_MIN, 0.1, 16777217, rn_arg_vector(RN_F32, 3, vector),
                   rn_arg_bytes(&both, sizeof both)),
           sizeof args);
    args[index] = replacement;
    return rn_kernel_launch(fixture_kernel("keep_values"), RN_GLOBAL(1), args, COUNT_OF(args));
}

static void values_arrive_exactly(void **state) {
    (void)state;
    rn_buffer *to = fixture_buffer((rn_buffer_desc){RN_I64, .extent = {7}});
    int64_t expected[] = {-128, UINT32_MAX, INT64_MIN, 0x3dcccccd, 0x4170000010000000, 321, 1003};
    if (!fixture_has(RN_FEATURE_DOUBLE))
        expected[4] = 0;
    ASSERT_OK(keep_with(to, 0, RN_ARG(to)));
    fixture_expect_bytes(to, expected);
    expected[3] = 0x7fa00001;
    ASSERT_OK(keep_with(to, 4, rn_arg_bytes(&(uint32_t){0x7fa00001}, 4)));
    fixture_expect_bytes(to, expected);
}

static void values_that_do_not_fit_are_refused(void **state) {
    (void)state;
    rn_buffer *to = fixture_buffer((rn_buffer_desc){RN_I64, .extent = {7}});
    const int32_t words[4] = {0};
    ASSERT_REFUSED("kernel keep_values: parameter 2 (char c) cannot hold 128",
                   keep_with(to, 1, RN_ARG(128)));
    ASSERT_REFUSED("cannot hold -129", keep_with(to, 1, RN_ARG(-129)));
    ASSERT_REFUSED("cannot hold -1", keep_with(to, 2, RN_ARG(-1)));
    ASSERT_REFUSED("cannot hold 4294967296", keep_with(to, 2, RN_ARG(4294967296)));
    ASSERT_REFUSED("cannot hold", keep_with(to, 3, RN_ARG(UINT64_C(1) << 63)));
    ASSERT_REFUSED("needs an integer", keep_with(to, 3, RN_ARG(1.0)));
    ASSERT_REFUSED("cannot hold 16777217", keep_with(to, 4, RN_ARG(16777217)));
    ASSERT_REFUSED("cannot hold", keep_with(to, 5, RN_ARG(UINT64_MAX)));
    ASSERT_REFUSED("needs a number, but got a buffer", keep_with(to, 4, RN_ARG(to)));
    ASSERT_REFUSED("needs a vector", keep_with(to, 6, RN_ARG(1.0F)));
    ASSERT_REFUSED("got a int3", keep_with(to, 6, rn_arg_vector(RN_I32, 3, words)));
    ASSERT_REFUSED("got a float4", keep_with(to, 6, rn_arg_vector(RN_F32, 4, words)));
    ASSERT_REFUSED("needs 16 bytes, but got 9", keep_with(to, 7, rn_arg_bytes(words, 9)));
    ASSERT_REFUSED("null", keep_with(to, 7, rn_arg_bytes(NULL, 16)));
    ASSERT_REFUSED("needs a buffer, but got nothing", keep_with(to, 0, (rn_arg){0}));
    ASSERT_REFUSED("takes 8 arguments, but got 1",
                   RN_LAUNCH(fixture_kernel("keep_values"), RN_GLOBAL(1), to));
}

static void buffers_are_checked_by_type(void **state) {
    (void)state;
    rn_kernel *probe = fixture_kernel("probe_pointers");
    rn_buffer *to = fixture_ints(1, NULL), *none = NULL;
    rn_buffer *raw = fixture_buffer((rn_buffer_desc){.extent = {64}});
    rn_buffer *vectors = fixture_buffer((rn_buffer_desc){RN_F32, 4, .extent = {4}});
    rn_buffer *pairs = fixture_buffer((rn_buffer_desc){.element_bytes = 16, .extent = {4}});
    ASSERT_OK(RN_LAUNCH(probe, RN_GLOBAL(1), to, vectors, vectors, pairs));
    fixture_expect_every_int(to, 7);
    ASSERT_OK(RN_LAUNCH(probe, RN_GLOBAL(1), to, raw, none, raw));
    fixture_expect_every_int(to, 5);
    ASSERT_OK(RN_LAUNCH(probe, RN_GLOBAL(1), to, none, pairs, none));
    fixture_expect_every_int(to, 2);

    rn_buffer *floats = fixture_view(raw, 0, (rn_buffer_desc){RN_F32, .extent = {4}});
    rn_buffer *askew = fixture_view(raw, 4, (rn_buffer_desc){RN_F32, 4, .extent = {1}});
    rn_buffer *triples = fixture_view(raw, 0, (rn_buffer_desc){.element_bytes = 24, .extent = {1}});
    ASSERT_REFUSED("(float4* vectors) got a buffer of float",
                   RN_LAUNCH(probe, RN_GLOBAL(1), to, floats, none, none));
    ASSERT_REFUSED("multiple of 16", RN_LAUNCH(probe, RN_GLOBAL(1), to, askew, none, none));
    ASSERT_REFUSED("elements of 24", RN_LAUNCH(probe, RN_GLOBAL(1), to, none, none, triples));
    ASSERT_REFUSED("needs a buffer", RN_LAUNCH(probe, RN_GLOBAL(1), to, 0, none, none));
}

static void objects_of_another_device_are_refused(void **state) {
    (void)state;
    rn_device *other = NULL;
    rn_buffer *foreign = NULL, *own = fixture_ints(1, NULL);
    ASSERT_OK(rn_device_open("cpu", &other));
    ASSERT_OK(rn_buffer_create(other, &(rn_buffer_desc){RN_I32, .extent = {1}}, &foreign));
    rn_kernel *kernel = fixture_kernel("count_visits");
    ASSERT_REFUSED("another device", RN_LAUNCH(kernel, RN_GLOBAL(1), foreign));
    const rn_launch_desc desc = {.global_size = {1}, .queue = rn_device_queue(other)};
    ASSERT_REFUSED("another device", RN_LAUNCH(kernel, &desc, own));
    ASSERT_REFUSED("one device to another", rn_buffer_copy(NULL, own, 0, foreign, 0, 4));
    rn_buffer_release(foreign);
    rn_device_release(other);
}

static void a_struct_may_hold_an_address(void **state) {
    (void)state;
    rn_buffer *values = fixture_ints(2, (int32_t[]){5, 6}), *to = fixture_ints(1, NULL);
    uint64_t address = 0;
    if (!fixture_has(RN_FEATURE_ADDRESSES))
        test_skip("the device lacks device addresses");
    ASSERT_OK(
        rn_buffer_address(fixture_view(values, 4, (rn_buffer_desc){.extent = {4}}), &address));
    ASSERT_OK(RN_LAUNCH(fixture_kernel("follow"), RN_GLOBAL(1), rn_arg_bytes(&address, 8), to));
    fixture_expect_every_int(to, 6);
}

static void large_arguments_mix_with_views(void **state) {
    (void)state;
    int32_t book[950];
    for (int32_t i = 0; i < 950; i++)
        book[i] = i;
    const rn_buffer_desc two = {RN_I32, .extent = {2}};
    rn_buffer *all = fixture_ints(5, (int32_t[]){1, 2, 3, 4, 5}), *to = fixture_ints(1, NULL);
    rn_buffer *given = fixture_view(all, 4, two);
    const rn_texture_desc desc = {RN_TEXTURE_1D, RN_ORDER_R, RN_CHANNEL_I32, .extent = {2},
                                  .buffer = fixture_view(all, 12, two)};
    rn_texture *line = NULL;
    ASSERT_OK(rn_texture_create(fixture_device, &desc, &line));
    for (int32_t index = 948; index < 950; index++) {
        ASSERT_OK(RN_LAUNCH(fixture_kernel("take_much"), RN_GLOBAL(1), to,
                            rn_arg_bytes(book, sizeof book), index, given, line, rn_arg_local(4)));
        fixture_expect_every_int(to, index == 948 ? 58948 : 53949);
    }
    rn_texture_release(line);
}

static void streams_are_checked_against_each_other(void **state) {
    (void)state;
    rn_kernel *brighten = fixture_kernel("brighten");
    const uint8_t pixels[] = {0, 1, 2, 200, 215, 216};
    rn_buffer *wide = fixture_buffer((rn_buffer_desc){RN_U8, .extent = {3, 2}, .data = pixels});
    rn_buffer *tall = fixture_buffer((rn_buffer_desc){RN_U8, .extent = {2, 3}});
    rn_buffer *raw = fixture_buffer((rn_buffer_desc){.extent = {6}});
    rn_buffer *empty = fixture_buffer((rn_buffer_desc){.scalar = RN_U8}), *none = NULL;
    ASSERT_OK(RN_RUN(brighten, wide, 40, raw));
    fixture_expect_bytes(raw, (uint8_t[]){40, 41, 42, 240, 255, 255});
    ASSERT_OK(RN_RUN(brighten, empty, 40, empty));
    ASSERT_REFUSED("image has shape 2x3, but result has shape 3x2",
                   RN_RUN(brighten, wide, 40, tall));
    ASSERT_REFUSED("no elements", RN_RUN(brighten, empty, 40, raw));
    ASSERT_REFUSED("cannot be null", RN_RUN(brighten, none, 40, raw));
    ASSERT_REFUSED("from its streams", RN_LAUNCH(brighten, RN_GLOBAL(6), wide, 40, raw));
    ASSERT_REFUSED("elements of 4 bytes", RN_RUN(fixture_kernel("split"), raw, 0, raw, raw));
}

static void an_output_overlaps_only_as_a_whole_input(void **state) {
    (void)state;
    rn_kernel *split = fixture_kernel("split");
    const rn_buffer_desc two = {RN_I32, .extent = {2}};
    rn_buffer *all = fixture_ints(5, (int32_t[]){0x102, 0x304, 0, 0, 10});
    rn_buffer *first = fixture_view(all, 0, two), *second = fixture_view(all, 8, two);
    rn_buffer *across = fixture_view(all, 4, two), *spare = fixture_ints(2, NULL);
    const int bias = 10;
    ASSERT_REFUSED("low overlaps whole", RN_RUN(split, first, bias, across, spare));
    ASSERT_REFUSED("low overlaps high", RN_RUN(split, first, bias, second, second));
    ASSERT_OK(RN_RUN(split, first, bias, fixture_view(all, 0, two), second));
    fixture_expect_bytes(all, (int32_t[]){12, 14, 1, 3, 10});
}

int run_argument_tests(void) {
    const struct CMUnitTest arguments[] = {
        cmocka_unit_test(values_arrive_exactly),
        cmocka_unit_test(values_that_do_not_fit_are_refused),
        cmocka_unit_test(buffers_are_checked_by_type),
        cmocka_unit_test(objects_of_another_device_are_refused),
        cmocka_unit_test(a_struct_may_hold_an_address),
        cmocka_unit_test(large_arguments_mix_with_views),
        cmocka_unit_test(streams_are_checked_against_each_other),
        cmocka_unit_test(an_output_overlaps_only_as_a_whole_input),
    };
    return cmocka_run_group_tests(arguments, NULL, NULL);
}
