/* Wrapping and handing out, by giving Runnel its own handles. examples/interop uses a program's. */
#include "runtime/fixture.h"

#include <string.h>

static bool is_on(const char *backend) {
    return strcmp(rn_device_describe(fixture_device)->backend, backend) == 0;
}

static rn_status try_wrap(rn_native_buffer native, rn_buffer_desc desc) {
    rn_buffer *buffer = NULL;
    const rn_status status = rn_buffer_wrap(fixture_device, native, &desc, &buffer);
    rn_buffer_release(buffer);
    return status;
}

static void a_wrapped_buffer_shares_its_memory(void **state) {
    (void)state;
    rn_buffer *whole = fixture_ints(4, (int32_t[]){1, 2, 3, 4}), *wrapped = NULL;
    const rn_buffer_desc pair = {RN_I32, .extent = {2}};
    rn_native_buffer native = {0};
    if (!is_on("cuda") && !is_on("vulkan") && !is_on("gl")) {
        ASSERT_FAILS(RN_ERROR_UNSUPPORTED, "no buffers to share", rn_buffer_native(whole, &native));
        ASSERT_FAILS(RN_ERROR_UNSUPPORTED, "no buffers to share", try_wrap(native, pair));
        return;
    }
    ASSERT_REFUSED("is null", try_wrap(native, pair));
    ASSERT_OK(rn_buffer_native(fixture_view(whole, 4, pair), &native));
    const bool takes_offsets = !is_on("gl");
    if (!takes_offsets) {
        ASSERT_REFUSED("from its start", try_wrap(native, pair));
        ASSERT_REFUSED("names no buffer", try_wrap((rn_native_buffer){1 << 30, 0}, pair));
        native.offset_bytes = 0;
    }
    ASSERT_REFUSED("neither", try_wrap(native, (rn_buffer_desc){.extent = {1}, .data = ""}));
    ASSERT_REFUSED("bytes at", try_wrap(native, (rn_buffer_desc){.extent = {(size_t)1 << 44}}));
    ASSERT_OK(rn_buffer_wrap(fixture_device, native, &pair, &wrapped));
    fixture_expect_bytes(wrapped, (int32_t[]){1 + takes_offsets, 2 + takes_offsets});
    ASSERT_OK(rn_buffer_fill(NULL, wrapped, 4, 4, &(int32_t){9}, 4));
    rn_buffer_release(wrapped);
    const int32_t *expected = takes_offsets ? (int32_t[]){1, 2, 9, 4} : (int32_t[]){1, 9, 3, 4};
    fixture_expect_bytes(whole, expected);
}

static void a_wrapped_stream_outlives_its_queue(void **state) {
    (void)state;
    rn_queue *queue = NULL;
    void *streams[2] = {0};
    if (!is_on("cuda")) {
        ASSERT_FAILS(RN_ERROR_UNSUPPORTED, "no CUDA streams",
                     rn_queue_wrap_cuda(fixture_device, NULL, &queue));
        return;
    }
    rn_buffer *buffer = fixture_ints(1, NULL);
    ASSERT_OK(rn_queue_cuda_stream(rn_device_queue(fixture_device), &streams[1]));
    for (int32_t i = 0; i < 2; i++) {
        ASSERT_OK(rn_queue_wrap_cuda(fixture_device, streams[i], &queue));
        ASSERT_OK(rn_buffer_fill(queue, buffer, 0, 4, &(int32_t){i + 5}, 4));
        ASSERT_OK(rn_queue_finish(queue));
        rn_queue_release(queue);
        fixture_expect_every_int(buffer, i + 5);
    }
}

static void a_shared_vulkan_device_still_works(void **state) {
    (void)state;
    rn_vulkan_desc desc = {0};
    rn_device *device = NULL;
    ASSERT_REFUSED("create_info", rn_device_wrap_vulkan(&desc, &device));
    if (!is_on("vulkan")) {
        ASSERT_FAILS(RN_ERROR_UNSUPPORTED, "no Vulkan device",
                     rn_device_share_vulkan(fixture_device, &desc));
        return;
    }
    ASSERT_OK(rn_device_share_vulkan(fixture_device, &desc));
    fixture_expect_every_int(fixture_ints(1, (int32_t[]){7}), 7);
    desc.create_info = (uint64_t[16]){0}; /* reads as one that enables nothing */
    ASSERT_FAILS(RN_ERROR_UNSUPPORTED, "made without buffer device addresses",
                 rn_device_wrap_vulkan(&desc, &device));
}

int run_interop_tests(void) {
    const struct CMUnitTest interop[] = {
        cmocka_unit_test(a_wrapped_buffer_shares_its_memory),
        cmocka_unit_test(a_wrapped_stream_outlives_its_queue),
        cmocka_unit_test(a_shared_vulkan_device_still_works),
    };
    return cmocka_run_group_tests(interop, NULL, NULL);
}
