/* Kernel information, arguments, launches and printf. */
#include "harness.h"

#include <unistd.h>

static const char grouped[] =
    "typedef struct { char c; long l; } pair;"
    "__attribute__((reqd_work_group_size(2, 1, 1)))"
    "kernel void k(global volatile int *restrict x, constant unsigned int *absent, local int *swap,"
    "              int3 v, pair p) {"
    "    size_t l = get_local_id(0), i = get_global_id(0);"
    "    swap[l] = i + v.z + p.c + p.l + (absent == 0);"
    "    barrier(CLK_LOCAL_MEM_FENCE);"
    "    x[i] = swap[1 - l];"
    "}";

static cl_int launch(cl_kernel kernel, size_t offset, size_t global, size_t local) {
    return clEnqueueNDRangeKernel(cl.queue, kernel, 1, &offset, &global, local ? &local : NULL,
                                  NO_EVENTS);
}

static void kernels_describe_their_arguments(void **state) {
    (void)state;
    cl_kernel kernel = harness_kernel(cl.context, grouped);
    assert_int_equal(INFO(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS), 5);
    ASSERT_INFO_STRING("reqd_work_group_size(2,1,1)", clGetKernelInfo, kernel,
                       CL_KERNEL_ATTRIBUTES);
    ASSERT_INFO_STRING("absent", clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_NAME);
    ASSERT_INFO_STRING("uint*", clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_TYPE_NAME);
    ASSERT_INFO_STRING("pair", clGetKernelArgInfo, kernel, 4, CL_KERNEL_ARG_TYPE_NAME);
    const cl_uint spaces[] = {CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ADDRESS_CONSTANT,
                              CL_KERNEL_ARG_ADDRESS_LOCAL, CL_KERNEL_ARG_ADDRESS_PRIVATE};
    const cl_bitfield types[] = {CL_KERNEL_ARG_TYPE_VOLATILE | CL_KERNEL_ARG_TYPE_RESTRICT,
                                 CL_KERNEL_ARG_TYPE_CONST, 0, 0};
    for (cl_uint i = 0; i < 4; i++) {
        assert_int_equal(
            INFO(cl_uint, clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
            spaces[i]);
        assert_int_equal(
            INFO(cl_bitfield, clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER),
            types[i]);
    }
    ASSERT_CL(clSetKernelArg(kernel, 2, 64, NULL));
    assert_int_equal(
        INFO(cl_ulong, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE), 64);
    clReleaseKernel(kernel);
}

static void arguments_and_sizes_are_checked(void **state) {
    (void)state;
    cl_kernel kernel = harness_kernel(cl.context, grouped);
    cl_mem out = harness_counting_buffer(cl.context, 6);
    struct {
        cl_char c;
        cl_long l;
    } pair = {20, 300};
    cl_int3 vector = {{0, 0, 4000}};
    assert_int_equal(clSetKernelArg(kernel, 5, 4, &vector), CL_INVALID_ARG_INDEX);
    assert_int_equal(clSetKernelArg(kernel, 3, 12, &vector), CL_INVALID_ARG_SIZE);
    assert_int_equal(clSetKernelArg(kernel, 2, 4, &vector), CL_INVALID_ARG_VALUE);
    assert_int_equal(clSetKernelArg(kernel, 0, sizeof(cl_mem), &cl.queue), CL_INVALID_MEM_OBJECT);
    SET_ARG(kernel, 0, cl_mem, out);
    ASSERT_CL(clSetKernelArg(kernel, 1, sizeof(cl_mem), NULL));
    ASSERT_CL(clSetKernelArg(kernel, 2, 8, NULL));
    ASSERT_CL(clSetKernelArg(kernel, 3, sizeof vector, &vector));
    assert_int_equal(launch(kernel, 0, 4, 2), CL_INVALID_KERNEL_ARGS);
    ASSERT_CL(clSetKernelArg(kernel, 4, sizeof pair, &pair));
    assert_int_equal(launch(kernel, 0, 0, 2), CL_INVALID_GLOBAL_WORK_SIZE);
    assert_int_equal(launch(kernel, SIZE_MAX, 4, 2), CL_INVALID_GLOBAL_OFFSET);
    assert_int_equal(launch(kernel, 0, 3, 2), CL_INVALID_WORK_GROUP_SIZE);
    assert_int_equal(launch(kernel, 0, 4, 4), CL_INVALID_WORK_GROUP_SIZE);
    assert_int_equal(launch(kernel, 0, 4, 0), CL_INVALID_WORK_GROUP_SIZE);
    ASSERT_CL(launch(kernel, 1, 4, 2));
    EXPECT_INTS(cl.queue, out, 0, 4323, 4322, 4325, 4324, 5);
    clReleaseMemObject(out);
    clReleaseKernel(kernel);
}

static void CL_CALLBACK keep_message(const char *message, const void *details, size_t detail_bytes,
                                     void *kept) {
    (void)details, (void)detail_bytes;
    snprintf(kept, 256, "%s", message);
}

static void the_context_hears_why_a_launch_failed(void **state) {
    (void)state;
    char message[256] = "";
    cl_context context = MAKE(clCreateContext, NULL, 1, &cl.device, keep_message, message);
    cl_command_queue queue = MAKE(clCreateCommandQueue, context, cl.device, 0);
    cl_kernel kernel = harness_kernel(context, "kernel void k(local int *x) { *x = 1; }");
    ASSERT_CL(clSetKernelArg(kernel, 0, (size_t)1 << 40, NULL));
    assert_int_equal(clEnqueueTask(queue, kernel, NO_EVENTS), CL_OUT_OF_RESOURCES);
    assert_non_null(strstr(message, "local memory"));
    clReleaseKernel(kernel);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

static void printf_goes_to_standard_output(void **state) {
    (void)state;
    cl_kernel kernel = harness_kernel(
        cl.context,
        "kernel void k(int n) { printf(\"%s %d %v2hlx\\n\", \"n\", n, (uint2)(10, 11)); }");
    SET_ARG(kernel, 0, int, -3);
    FILE *capture = tmpfile();
    assert_non_null(capture);
    assert_int_equal(fflush(stdout), 0);
    int saved = dup(STDOUT_FILENO);
    dup2(fileno(capture), STDOUT_FILENO);
    cl_int error = clEnqueueTask(cl.queue, kernel, NO_EVENTS);
    clFinish(cl.queue);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    ASSERT_CL(error);
    char printed[64] = "";
    assert_true(pread(fileno(capture), printed, sizeof printed - 1, 0) > 0);
    assert_string_equal(printed, "n -3 a,b\n");
    fclose(capture);
    clReleaseKernel(kernel);
}

int kernel_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_describe_their_arguments),
        cmocka_unit_test(arguments_and_sizes_are_checked),
        cmocka_unit_test(the_context_hears_why_a_launch_failed),
        cmocka_unit_test(printf_goes_to_standard_output),
    };
    return cmocka_run_group_tests_name("kernel", tests, NULL, NULL);
}
