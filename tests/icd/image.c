/* Images and samplers. */
#include "harness.h"

static const size_t zero[3];
static const cl_image_format ints = {CL_R, CL_SIGNED_INT32};

static cl_mem counting_image(cl_image_desc desc) {
    int values[64];
    for (int i = 0; i < 64; i++)
        values[i] = i;
    return MAKE(clCreateImage, cl.context, CL_MEM_COPY_HOST_PTR, &ints, &desc, values);
}

static void expect_texels(cl_mem image, const size_t *origin, const size_t *region,
                          const int *expected) {
    int got[64];
    ASSERT_CL(clEnqueueReadImage(cl.queue, image, CL_TRUE, origin, region, 0, 0, got, NO_EVENTS));
    assert_memory_equal(got, expected, region[0] * region[1] * region[2] * sizeof(int));
}

static void every_listed_format_can_be_made(void **state) {
    (void)state;
    cl_image_format formats[128];
    cl_uint count;
    ASSERT_CL(clGetSupportedImageFormats(cl.context, CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE3D, 128,
                                         formats, &count));
    assert_in_range(count, 11, 128);
    for (cl_uint i = 0; i < count; i++)
        clReleaseMemObject(MAKE(clCreateImage3D, cl.context, 0, &formats[i], 2, 2, 2, 0, 0, NULL));
    cl_image_format packed = {CL_RGB, CL_UNORM_SHORT_565}, wrong = {CL_BGRA, CL_FLOAT};
    CREATE(CL_IMAGE_FORMAT_NOT_SUPPORTED, clCreateImage2D, cl.context, 0, &packed, 2, 2, 0, NULL);
    CREATE(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, clCreateImage2D, cl.context, 0, &wrong, 2, 2, 0,
           NULL);
    CREATE(CL_INVALID_IMAGE_SIZE, clCreateImage2D, cl.context, 0, &ints, 2, 0, 0, NULL);
    CREATE(CL_INVALID_IMAGE_SIZE, clCreateImage2D, cl.context, 0, &ints, SIZE_MAX, 2, 0, NULL);
}

static void pitches_apply_to_every_shape(void **state) {
    (void)state;
    cl_mem volume = counting_image((cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE3D,
                                                   .image_width = 2,
                                                   .image_height = 2,
                                                   .image_depth = 2,
                                                   .image_row_pitch = 12,
                                                   .image_slice_pitch = 36});
    expect_texels(volume, zero, (size_t[]){2, 2, 2}, (int[]){0, 1, 3, 4, 9, 10, 12, 13});
    cl_mem layers = counting_image((cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE1D_ARRAY,
                                                   .image_width = 2,
                                                   .image_array_size = 3,
                                                   .image_slice_pitch = 16});
    expect_texels(layers, (size_t[]){0, 1, 0}, (size_t[]){2, 2, 1}, (int[]){4, 5, 8, 9});
    assert_int_equal(INFO(size_t, clGetImageInfo, layers, CL_IMAGE_HEIGHT), 0);
    assert_int_equal(INFO(size_t, clGetImageInfo, layers, CL_IMAGE_ARRAY_SIZE), 3);
    ASSERT_CL(clEnqueueWriteImage(cl.queue, layers, CL_TRUE, zero, (size_t[]){1, 2, 1}, 0, 8,
                                  (int[]){-1, -2, -3}, NO_EVENTS));
    expect_texels(layers, zero, (size_t[]){2, 2, 1}, (int[]){-1, 1, -3, 5});
    int texel;
    assert_int_equal(clEnqueueReadImage(cl.queue, layers, CL_TRUE, (size_t[]){0, 0, 1},
                                        (size_t[]){1, 1, 1}, 0, 0, &texel, NO_EVENTS),
                     CL_INVALID_VALUE);
    clReleaseMemObject(volume);
    clReleaseMemObject(layers);
}

static void regions_are_copied_filled_and_mapped(void **state) {
    (void)state;
    cl_mem image = counting_image(
        (cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 3, .image_height = 3});
    cl_mem buffer = harness_counting_buffer(cl.context, 6);
    const size_t middle[] = {1, 1, 0}, square[] = {2, 2, 1}, column[] = {1, 2, 1};
    ASSERT_CL(clEnqueueCopyImageToBuffer(cl.queue, image, buffer, middle, square, 4, NO_EVENTS));
    EXPECT_INTS(cl.queue, buffer, 0, 4, 5, 7, 8, 5);
    assert_int_equal(
        clEnqueueCopyImageToBuffer(cl.queue, image, buffer, middle, square, 12, NO_EVENTS),
        CL_INVALID_VALUE);
    assert_int_equal(clEnqueueCopyImage(cl.queue, image, image, zero, middle, square, NO_EVENTS),
                     CL_MEM_COPY_OVERLAP);
    ASSERT_CL(clEnqueueCopyBufferToImage(cl.queue, buffer, image, 12, zero, column, NO_EVENTS));
    ASSERT_CL(clEnqueueCopyImage(cl.queue, image, image, zero, middle, column, NO_EVENTS));
    ASSERT_CL(
        clEnqueueFillImage(cl.queue, image, (int[4]){-5}, (size_t[]){2, 0, 0}, column, NO_EVENTS));
    size_t pitch;
    int *mapped = MAKE(clEnqueueMapImage, cl.queue, image, CL_TRUE, CL_MAP_WRITE, middle, square,
                       &pitch, NULL, NO_EVENTS);
    assert_int_equal(mapped[1], -5);
    mapped[pitch / sizeof(int) + 1] = 99;
    ASSERT_CL(clEnqueueUnmapMemObject(cl.queue, image, mapped, NO_EVENTS));
    expect_texels(image, zero, (size_t[]){3, 3, 1}, (int[]){7, 1, -5, 8, 7, -5, 6, 8, 99});
    clReleaseMemObject(image);
    clReleaseMemObject(buffer);
}

static void an_image_in_a_buffer_shares_its_bytes(void **state) {
    (void)state;
    cl_mem buffer = harness_counting_buffer(cl.context, 4);
    cl_image_desc desc = {
        .image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 5, .buffer = buffer};
    CREATE(CL_INVALID_IMAGE_SIZE, clCreateImage, cl.context, 0, &ints, &desc, NULL);
    desc.image_width = 3;
    cl_mem image = MAKE(clCreateImage, cl.context, 0, &ints, &desc, NULL);
    ASSERT_CL(clEnqueueFillImage(cl.queue, image, (int[4]){9}, (size_t[]){1, 0, 0},
                                 (size_t[]){2, 1, 1}, NO_EVENTS));
    EXPECT_INTS(cl.queue, buffer, 0, 9, 9, 3);
    clReleaseMemObject(buffer);
    clReleaseMemObject(image);
}

static void kernels_sample_images(void **state) {
    (void)state;
    cl_kernel kernel = harness_kernel(
        cl.context, "kernel void k(read_only image2d_t in, sampler_t s, global int *x) {"
                    "    int i = get_global_id(0);"
                    "    x[i] = read_imagei(in, s, (float2)(0.25f + 0.5f * i, 0.75f)).x;"
                    "}");
    cl_mem image = counting_image(
        (cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 2, .image_height = 2});
    cl_mem unreadable = MAKE(clCreateImage2D, cl.context, CL_MEM_WRITE_ONLY, &ints, 2, 2, 0, NULL);
    cl_mem out = harness_counting_buffer(cl.context, 4);
    cl_sampler sampler =
        MAKE(clCreateSampler, cl.context, CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_NEAREST);
    assert_int_equal(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out), CL_INVALID_MEM_OBJECT);
    assert_int_equal(clSetKernelArg(kernel, 0, sizeof(cl_mem), &unreadable), CL_INVALID_ARG_VALUE);
    assert_int_equal(clSetKernelArg(kernel, 1, sizeof(cl_mem), &image), CL_INVALID_SAMPLER);
    SET_ARG(kernel, 0, cl_mem, image);
    SET_ARG(kernel, 1, cl_sampler, sampler);
    SET_ARG(kernel, 2, cl_mem, out);
    harness_launch(cl.queue, kernel, 4);
    EXPECT_INTS(cl.queue, out, 2, 3, 3, 2);
    clReleaseSampler(sampler);
    clReleaseMemObject(out);
    clReleaseMemObject(unreadable);
    clReleaseMemObject(image);
    clReleaseKernel(kernel);
}

static void a_kernel_reads_the_most_images(void **state) {
    (void)state;
    enum {
        COUNT = 128
    };
    assert_int_equal(INFO(cl_uint, clGetDeviceInfo, cl.device, CL_DEVICE_MAX_READ_IMAGE_ARGS),
                     COUNT);
    cl_kernel kernel = harness_kernel(
        cl.context,
        "#define X4(n) X(n##0) X(n##1) X(n##2) X(n##3)\n"
        "#define X32(n) X4(n##0) X4(n##1) X4(n##2) X4(n##3) X4(n##4) X4(n##5) X4(n##6) X4(n##7)\n"
        "#define X(name) image2d_t name,\n"
        "kernel void k(X32(a) X32(b) X32(c) X32(d) global int *sum) {\n"
        "#undef X\n"
        "#define X(name) + read_imagei(name, (int2)0).x\n"
        "    *sum = X32(a) X32(b) X32(c) X32(d);\n"
        "}");
    const cl_image_format format = {CL_R, CL_SIGNED_INT32};
    cl_mem images[COUNT], sum = harness_counting_buffer(cl.context, 1);
    for (cl_uint i = 0; i < COUNT; i++) {
        images[i] = MAKE(clCreateImage2D, cl.context, CL_MEM_COPY_HOST_PTR, &format, 1, 1, 0, &i);
        SET_ARG(kernel, i, cl_mem, images[i]);
    }
    SET_ARG(kernel, COUNT, cl_mem, sum);
    harness_launch(cl.queue, kernel, 1);
    EXPECT_INTS(cl.queue, sum, COUNT * (COUNT - 1) / 2);
    for (size_t i = 0; i < COUNT; i++)
        clReleaseMemObject(images[i]);
    clReleaseMemObject(sum);
    clReleaseKernel(kernel);
}

int image_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_listed_format_can_be_made),
        cmocka_unit_test(pitches_apply_to_every_shape),
        cmocka_unit_test(regions_are_copied_filled_and_mapped),
        cmocka_unit_test(an_image_in_a_buffer_shares_its_bytes),
        cmocka_unit_test(kernels_sample_images),
        cmocka_unit_test(a_kernel_reads_the_most_images),
    };
    return cmocka_run_group_tests_name("image", tests, NULL, NULL);
}
