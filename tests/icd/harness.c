/* Usage: test_icd PATH/librunnel-icd.so */
#include "harness.h"

harness cl;

cl_mem harness_counting_buffer(cl_context context, size_t count) {
    int *values = test_zeroed(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (int)i;
    cl_mem buffer =
        MAKE(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, count * sizeof(int), values);
    free(values);
    return buffer;
}

void harness_expect_ints(cl_command_queue queue, cl_mem buffer, const int *expected, size_t count) {
    int *got = test_zeroed(count, sizeof *got);
    ASSERT_CL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, count * sizeof *got, got, NO_EVENTS));
    for (size_t i = 0; i < count; i++)
        if (got[i] != expected[i])
            test_fail("element %zu is %d, not %d", i, got[i], expected[i]);
    free(got);
}

cl_program harness_source(cl_context context, const char *source) {
    return MAKE(clCreateProgramWithSource, context, 1, &source, NULL);
}

cl_kernel harness_kernel(cl_context context, const char *source) {
    cl_program program = harness_source(context, source);
    if (clBuildProgram(program, 0, NULL, NULL, NULL, NULL) != CL_SUCCESS) {
        char log[4096] = "";
        clGetProgramBuildInfo(program, cl.device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        test_fail("%s", log);
    }
    cl_kernel kernel = MAKE(clCreateKernel, program, "k");
    ASSERT_CL(clReleaseProgram(program));
    return kernel;
}

cl_kernel harness_append_kernel(cl_context context, cl_mem x, int digit) {
    cl_kernel kernel = harness_kernel(context, "kernel void k(global int *x, int digit) {"
                                               "    size_t i = get_global_id(0);"
                                               "    x[i] = x[i] * 10 + digit;"
                                               "}");
    SET_ARG(kernel, 0, cl_mem, x);
    SET_ARG(kernel, 1, int, digit);
    return kernel;
}

void harness_launch(cl_command_queue queue, cl_kernel kernel, size_t count) {
    ASSERT_CL(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, NO_EVENTS));
}

static void open_driver(const char *path) {
    const char *name = getenv("RUNNEL_DEVICE");
    char list[128];
    snprintf(list, sizeof list, "%s,cpu", name && *name ? name : "cpu");
    setenv("RUNNEL_OPENCL_DEVICES", list, 1);
    setenv("OCL_ICD_VENDORS", path, 1);
    unsetenv("OCL_ICD_FILENAMES");
    cl_device_id devices[2];
    cl_uint count = 0;
    if (clGetPlatformIDs(1, &cl.platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(cl.platform, CL_DEVICE_TYPE_ALL, 2, devices, &count) != CL_SUCCESS ||
        count != 2) {
        fprintf(stderr, "%s does not give the devices %s\n", path, list);
        exit(EXIT_FAILURE);
    }
    cl.device = devices[0];
    cl.second = devices[1];
    cl.context = MAKE(clCreateContext, NULL, 1, &cl.device, NULL, NULL);
    cl.queue = MAKE(clCreateCommandQueue, cl.context, cl.device, CL_QUEUE_PROFILING_ENABLE);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s PATH/librunnel-icd.so\n", argv[0]);
        return 2;
    }
    open_driver(argv[1]);
    int failures = platform_tests();
    failures += buffer_tests();
    failures += image_tests();
    failures += event_tests();
    failures += program_tests();
    failures += kernel_tests();
    clReleaseCommandQueue(cl.queue);
    clReleaseContext(cl.context);
    return failures != 0;
}
