/* The platform, devices, contexts and queues; and a context with two devices. */
#include "harness.h"

#include <CL/cl_gl.h>

static void platform_is_full_profile_1_2(void **state) {
    (void)state;
    ASSERT_INFO_STRING("Runnel", clGetPlatformInfo, cl.platform, CL_PLATFORM_NAME);
    ASSERT_INFO_STRING("FULL_PROFILE", clGetPlatformInfo, cl.platform, CL_PLATFORM_PROFILE);
    char version[64];
    ASSERT_CL(clGetDeviceInfo(cl.device, CL_DEVICE_VERSION, sizeof version, version, NULL));
    assert_memory_equal(version, "OpenCL 1.2 ", 11);
    assert_int_equal(clGetPlatformInfo(cl.platform, CL_PLATFORM_NAME, 6, version, NULL),
                     CL_INVALID_VALUE);
}

static void device_answers_every_query(void **state) {
    (void)state;
    size_t size_bytes;
    for (cl_device_info name = CL_DEVICE_TYPE; name <= CL_DEVICE_PRINTF_BUFFER_SIZE; name++)
        if (clGetDeviceInfo(cl.device, name, 0, NULL, &size_bytes) != CL_SUCCESS)
            test_fail("no answer to query 0x%x", name);
    assert_int_equal(clGetDeviceInfo(cl.device, 0, 0, NULL, &size_bytes), CL_INVALID_VALUE);
    assert_true(INFO(cl_ulong, clGetDeviceInfo, cl.device, CL_DEVICE_LOCAL_MEM_SIZE) >= 32768);
    assert_true(INFO(size_t, clGetDeviceInfo, cl.device, CL_DEVICE_PRINTF_BUFFER_SIZE) >= 1 << 20);
}

static void what_is_not_reported_is_refused(void **state) {
    (void)state;
    assert_int_equal(
        INFO(cl_command_queue_properties, clGetDeviceInfo, cl.device, CL_DEVICE_QUEUE_PROPERTIES),
        CL_QUEUE_PROFILING_ENABLE);
    CREATE(CL_INVALID_QUEUE_PROPERTIES, clCreateCommandQueue, cl.context, cl.device,
           CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    cl_uint count;
    assert_int_equal(clCreateSubDevices(cl.device, equally, 0, NULL, &count), CL_INVALID_VALUE);
    assert_int_equal(clEnqueueNativeKernel(cl.queue, free, NULL, 0, 0, NULL, NULL, NO_EVENTS),
                     CL_INVALID_OPERATION);
    CREATE(CL_INVALID_VALUE, clCreateProgramWithBuiltInKernels, cl.context, 1, &cl.device, "k");
}

/* Built as for OpenCL 3.0, as programs that never look at the platform's version are. */
static void later_calls_fail_cleanly(void **state) {
    (void)state;
    cl_kernel kernel = harness_kernel(cl.context, "kernel void k(global int *p) {}");
    CREATE(CL_INVALID_OPERATION, clCreatePipe, cl.context, 0, 4, 4, NULL);
    CREATE(CL_INVALID_OPERATION, clCreateSamplerWithProperties, cl.context, NULL);
    CREATE(CL_INVALID_OPERATION, clCreateBufferWithProperties, cl.context, NULL, 0, 4, NULL);
    CREATE(CL_INVALID_OPERATION, clCreateProgramWithIL, cl.context, "il", 2);
    CREATE(CL_INVALID_OPERATION, clCloneKernel, kernel);
    CREATE(CL_INVALID_OPERATION, clCreateFromGLBuffer, cl.context, 0, 1);
    assert_null(clSVMAlloc(cl.context, CL_MEM_READ_WRITE, 4, 0));
    clSVMFree(cl.context, NULL);
    assert_int_equal(clSetKernelArgSVMPointer(kernel, 0, NULL), CL_INVALID_OPERATION);
    assert_int_equal(clEnqueueSVMUnmap(cl.queue, NULL, NO_EVENTS), CL_INVALID_OPERATION);
    assert_int_equal(clGetHostTimer(cl.device, &(cl_ulong){0}), CL_INVALID_OPERATION);
    clReleaseKernel(kernel);
}

static void contexts_check_their_arguments(void **state) {
    (void)state;
    cl_context_properties platform = (cl_context_properties)cl.platform;
    cl_context_properties twice[] = {CL_CONTEXT_PLATFORM, platform, CL_CONTEXT_PLATFORM, platform,
                                     0};
    CREATE(CL_INVALID_PROPERTY, clCreateContext, twice, 1, &cl.device, NULL, NULL);
    CREATE(CL_DEVICE_NOT_FOUND, clCreateContextFromType, twice + 2, CL_DEVICE_TYPE_ACCELERATOR,
           NULL, NULL);
    CREATE(CL_INVALID_DEVICE, clCreateCommandQueue, cl.context, cl.second, 0);
    cl_device_id repeated[] = {cl.device, cl.device};
    cl_context context = MAKE(clCreateContext, twice + 2, 2, repeated, NULL, NULL);
    assert_int_equal(INFO(cl_uint, clGetContextInfo, context, CL_CONTEXT_NUM_DEVICES), 1);
    cl_mem foreign = harness_counting_buffer(context, 1);
    int value;
    assert_int_equal(clEnqueueReadBuffer(cl.queue, foreign, CL_TRUE, 0, 4, &value, NO_EVENTS),
                     CL_INVALID_CONTEXT);
    ASSERT_CL(clReleaseContext(context));
    ASSERT_CL(clReleaseMemObject(foreign));
}

/* Each device writes its own half without waiting for the other, which OpenCL allows. */
static void two_devices_share_memory(void **state) {
    (void)state;
    enum {
        HALF = 32
    };
    cl_device_id devices[] = {cl.device, cl.second};
    cl_context context = MAKE(clCreateContext, NULL, 2, devices, NULL, NULL);
    cl_mem whole = harness_counting_buffer(context, 2 * HALF), halves[2];
    cl_kernel kernel = harness_append_kernel(context, whole, 0);
    cl_command_queue queues[2];
    for (size_t i = 0; i < 2; i++) {
        queues[i] = MAKE(clCreateCommandQueue, context, devices[i], 0);
        cl_buffer_region region = {i * HALF * sizeof(int), HALF * sizeof(int)};
        halves[i] = MAKE(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
        SET_ARG(kernel, 0, cl_mem, halves[i]);
        SET_ARG(kernel, 1, int, (int)i + 1);
        harness_launch(queues[i], kernel, HALF);
    }
    int expected[2 * HALF];
    for (int i = 0; i < 2 * HALF; i++)
        expected[i] = i * 10 + 1 + i / HALF;
    ASSERT_CL(clFinish(queues[1]));
    harness_expect_ints(queues[0], whole, expected, 2 * HALF);
    harness_expect_ints(queues[1], whole, expected, 2 * HALF);

    cl_image_format format = {CL_R, CL_SIGNED_INT32};
    cl_mem image = MAKE(clCreateImage2D, context, CL_MEM_COPY_HOST_PTR, &format, 2, 2, 0, expected);
    int texels[4];
    ASSERT_CL(clEnqueueReadImage(queues[1], image, CL_TRUE, (size_t[3]){0}, (size_t[]){2, 2, 1}, 0,
                                 0, texels, NO_EVENTS));
    assert_memory_equal(texels, expected, sizeof texels);
    for (size_t i = 0; i < 2; i++) {
        clReleaseMemObject(halves[i]);
        clReleaseCommandQueue(queues[i]);
    }
    clReleaseMemObject(image);
    clReleaseMemObject(whole);
    clReleaseKernel(kernel);
    assert_int_equal(INFO(cl_uint, clGetContextInfo, context, CL_CONTEXT_REFERENCE_COUNT), 1);
    clReleaseContext(context);
}

int platform_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(platform_is_full_profile_1_2),
        cmocka_unit_test(device_answers_every_query),
        cmocka_unit_test(what_is_not_reported_is_refused),
        cmocka_unit_test(later_calls_fail_cleanly),
        cmocka_unit_test(contexts_check_their_arguments),
        cmocka_unit_test(two_devices_share_memory),
    };
    return cmocka_run_group_tests_name("platform", tests, NULL, NULL);
}
