/* Buffers: flags, sub-buffers, rectangles, fills and mapping. */
#include "harness.h"

static const size_t zero[3];

static cl_mem sub_buffer(cl_int expected, cl_mem buffer, cl_mem_flags flags, size_t origin,
                         size_t size) {
    cl_buffer_region region = {origin, size};
    return CREATE(expected, clCreateSubBuffer, buffer, flags, CL_BUFFER_CREATE_TYPE_REGION,
                  &region);
}

static void creation_checks_flags_and_sizes(void **state) {
    (void)state;
    int host = 0;
    CREATE(CL_INVALID_VALUE, clCreateBuffer, cl.context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4,
           NULL);
    CREATE(CL_INVALID_VALUE, clCreateBuffer, cl.context, CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR,
           4, &host);
    CREATE(CL_INVALID_HOST_PTR, clCreateBuffer, cl.context, 0, 4, &host);
    CREATE(CL_INVALID_HOST_PTR, clCreateBuffer, cl.context, CL_MEM_COPY_HOST_PTR, 4, NULL);
    CREATE(CL_INVALID_BUFFER_SIZE, clCreateBuffer, cl.context, 0, 0, NULL);
    CREATE(CL_INVALID_BUFFER_SIZE, clCreateBuffer, cl.context, 0, SIZE_MAX, NULL);
}

static void sub_buffers_inherit_and_never_widen_access(void **state) {
    (void)state;
    const cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY;
    cl_mem buffer = MAKE(clCreateBuffer, cl.context, flags, 512, NULL);
    sub_buffer(CL_INVALID_VALUE, buffer, CL_MEM_READ_WRITE, 0, 4);
    sub_buffer(CL_INVALID_VALUE, buffer, CL_MEM_HOST_READ_ONLY, 0, 4);
    sub_buffer(CL_INVALID_VALUE, buffer, 0, 128, SIZE_MAX - 64);
    sub_buffer(CL_MISALIGNED_SUB_BUFFER_OFFSET, buffer, 0, 4, 4);
    cl_mem sub = sub_buffer(CL_SUCCESS, buffer, 0, 128, 4);
    sub_buffer(CL_INVALID_MEM_OBJECT, sub, 0, 0, 4);
    assert_int_equal(INFO(cl_mem_flags, clGetMemObjectInfo, sub, CL_MEM_FLAGS), flags);
    assert_int_equal(INFO(size_t, clGetMemObjectInfo, sub, CL_MEM_OFFSET), 128);
    int value;
    assert_int_equal(clEnqueueReadBuffer(cl.queue, sub, CL_TRUE, 0, 4, &value, NO_EVENTS),
                     CL_INVALID_OPERATION);
    clReleaseMemObject(buffer);
    clReleaseMemObject(sub);
}

static void CL_CALLBACK append_one(cl_mem memory, void *digits) {
    (void)memory;
    *(int *)digits = *(int *)digits * 10 + 1;
}

static void CL_CALLBACK append_two(cl_mem memory, void *digits) {
    (void)memory;
    *(int *)digits = *(int *)digits * 10 + 2;
}

static void a_sub_buffer_keeps_its_parent_alive(void **state) {
    (void)state;
    cl_mem buffer = harness_counting_buffer(cl.context, 64);
    cl_mem sub = sub_buffer(CL_SUCCESS, buffer, 0, 128, 8);
    int digits = 0;
    ASSERT_CL(clSetMemObjectDestructorCallback(buffer, append_one, &digits));
    ASSERT_CL(clSetMemObjectDestructorCallback(buffer, append_two, &digits));
    clReleaseMemObject(buffer);
    EXPECT_INTS(cl.queue, sub, 32, 33);
    assert_int_equal(digits, 0);
    clReleaseMemObject(sub);
    assert_int_equal(digits, 21);
}

static void rectangles_follow_their_pitches(void **state) {
    (void)state;
    cl_mem buffer = harness_counting_buffer(cl.context, 24); /* 2 slices of 3 rows of 4 */
    const size_t origin[] = {4, 1, 0}, region[] = {8, 2, 2};
    int got[9] = {0};
    ASSERT_CL(clEnqueueReadBufferRect(cl.queue, buffer, CL_TRUE, origin, (size_t[]){4, 0, 0},
                                      region, 16, 48, 0, 0, got, NO_EVENTS));
    assert_memory_equal(got, ((int[]){0, 5, 6, 9, 10, 17, 18, 21, 22}), sizeof got);
    ASSERT_CL(clEnqueueWriteBufferRect(cl.queue, buffer, CL_TRUE, zero, zero, (size_t[]){4, 2, 1},
                                       8, 0, 20, 0, got + 1, NO_EVENTS));
    EXPECT_INTS(cl.queue, buffer, 5, 1, 18, 3);
    const size_t wrapping[] = {0, SIZE_MAX / 16 + 1, 0};
    assert_int_equal(clEnqueueReadBufferRect(cl.queue, buffer, CL_TRUE, wrapping, zero, region, 16,
                                             48, 0, 0, got, NO_EVENTS),
                     CL_INVALID_VALUE);
    assert_int_equal(clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 93, 4, got, NO_EVENTS),
                     CL_INVALID_VALUE);
    clReleaseMemObject(buffer);
}

static void copies_may_interleave_but_not_overlap(void **state) {
    (void)state;
    cl_mem buffer = harness_counting_buffer(cl.context, 64);
    const size_t region[] = {8, 2, 1};
    ASSERT_CL(clEnqueueCopyBufferRect(cl.queue, buffer, buffer, zero, (size_t[]){8, 0, 0}, region,
                                      16, 0, 16, 0, NO_EVENTS));
    EXPECT_INTS(cl.queue, buffer, 0, 1, 0, 1, 4, 5, 4, 5, 8);
    assert_int_equal(clEnqueueCopyBufferRect(cl.queue, buffer, buffer, zero, (size_t[]){12, 0, 0},
                                             region, 16, 0, 16, 0, NO_EVENTS),
                     CL_MEM_COPY_OVERLAP);
    cl_mem sub = sub_buffer(CL_SUCCESS, buffer, 0, 128, 128);
    assert_int_equal(clEnqueueCopyBuffer(cl.queue, buffer, sub, 124, 0, 8, NO_EVENTS),
                     CL_MEM_COPY_OVERLAP);
    ASSERT_CL(clEnqueueCopyBuffer(cl.queue, buffer, sub, 120, 0, 8, NO_EVENTS));
    EXPECT_INTS(cl.queue, sub, 30, 31, 34);
    clReleaseMemObject(sub);
    clReleaseMemObject(buffer);
}

static void fills_repeat_a_pattern(void **state) {
    (void)state;
    cl_mem buffer = harness_counting_buffer(cl.context, 8);
    const int pattern[] = {-1, -2, -3};
    ASSERT_CL(clEnqueueFillBuffer(cl.queue, buffer, pattern, 8, 8, 16, NO_EVENTS));
    EXPECT_INTS(cl.queue, buffer, 0, 1, -1, -2, -1, -2, 6, 7);
    assert_int_equal(clEnqueueFillBuffer(cl.queue, buffer, pattern, 12, 0, 24, NO_EVENTS),
                     CL_INVALID_VALUE);
    assert_int_equal(clEnqueueFillBuffer(cl.queue, buffer, pattern, 8, 4, 8, NO_EVENTS),
                     CL_INVALID_VALUE);
    clReleaseMemObject(buffer);
}

/* Maps elements 1 and 2, which must hold 17 and 27 after the kernel, and changes one. */
static const int *map_after_kernel(cl_mem buffer) {
    cl_kernel kernel = harness_append_kernel(cl.context, buffer, 7);
    harness_launch(cl.queue, kernel, 4);
    int *mapped = MAKE(clEnqueueMapBuffer, cl.queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 4,
                       8, NO_EVENTS);
    assert_memory_equal(mapped, ((int[]){17, 27}), 8);
    mapped[1] = -1;
    assert_int_equal(INFO(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 1);
    assert_int_equal(clEnqueueUnmapMemObject(cl.queue, buffer, mapped + 1, NO_EVENTS),
                     CL_INVALID_VALUE);
    ASSERT_CL(clEnqueueUnmapMemObject(cl.queue, buffer, mapped, NO_EVENTS));
    assert_int_equal(INFO(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 0);
    EXPECT_INTS(cl.queue, buffer, 7, 17, -1, 37);
    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
    return mapped;
}

static void mappings_show_and_change_the_contents(void **state) {
    (void)state;
    map_after_kernel(harness_counting_buffer(cl.context, 4));
    _Alignas(16) int host[] = {-9, 0, 1, 2, 3};
    cl_mem wrapped = MAKE(clCreateBuffer, cl.context, CL_MEM_USE_HOST_PTR, 16, host + 1);
    assert_ptr_equal(map_after_kernel(wrapped), host + 2);
}

int buffer_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(creation_checks_flags_and_sizes),
        cmocka_unit_test(sub_buffers_inherit_and_never_widen_access),
        cmocka_unit_test(a_sub_buffer_keeps_its_parent_alive),
        cmocka_unit_test(rectangles_follow_their_pitches),
        cmocka_unit_test(copies_may_interleave_but_not_overlap),
        cmocka_unit_test(fills_repeat_a_pattern),
        cmocka_unit_test(mappings_show_and_change_the_contents),
    };
    return cmocka_run_group_tests_name("buffer", tests, NULL, NULL);
}
