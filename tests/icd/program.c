/* Building, compiling, linking and binaries. */
#include "harness.h"

#include <unistd.h>

static cl_int build(cl_program program, const char *options) {
    return clBuildProgram(program, 0, NULL, options, NULL, NULL);
}

static cl_program compiled(const char *source, const char *options) {
    cl_program program = harness_source(cl.context, source);
    ASSERT_CL(clCompileProgram(program, 0, NULL, options, 0, NULL, NULL, NULL, NULL));
    return program;
}

/* Runs the kernel `k(global int *)` once, and releases the program. */
static void expect_result(cl_program program, int expected) {
    cl_kernel kernel = MAKE(clCreateKernel, program, "k");
    cl_mem out = harness_counting_buffer(cl.context, 1);
    SET_ARG(kernel, 0, cl_mem, out);
    harness_launch(cl.queue, kernel, 1);
    EXPECT_INTS(cl.queue, out, expected);
    assert_int_equal(build(program, NULL), CL_INVALID_OPERATION);
    clReleaseMemObject(out);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

static void expect_in_log(cl_program program, const char *part) {
    char log[1024];
    ASSERT_CL(
        clGetProgramBuildInfo(program, cl.device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
    if (!strstr(log, part))
        test_fail("the log lacks '%s': %s", part, log);
    assert_int_equal(
        INFO(cl_build_status, clGetProgramBuildInfo, program, cl.device, CL_PROGRAM_BUILD_STATUS),
        CL_BUILD_ERROR);
}

static cl_program_binary_type type_of(cl_program program) {
    return INFO(cl_program_binary_type, clGetProgramBuildInfo, program, cl.device,
                CL_PROGRAM_BINARY_TYPE);
}

/* Releases the program. The caller frees the bytes. */
static unsigned char *take_binary(cl_program program, size_t *size_bytes) {
    *size_bytes = INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    unsigned char *bytes = test_zeroed(*size_bytes + 1, 1);
    ASSERT_CL(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
    clReleaseProgram(program);
    return bytes;
}

static cl_program load_binary(cl_int expected, const unsigned char *bytes, size_t size_bytes) {
    cl_int status = 1;
    cl_program program = CREATE(expected, clCreateProgramWithBinary, cl.context, 1, &cl.device,
                                &size_bytes, &bytes, &status);
    assert_int_equal(status, expected);
    return program;
}

static void errors_go_to_the_log(void **state) {
    (void)state;
    cl_program program = harness_source(cl.context, "kernel void k(void) {\n  int x = MISSING;\n}");
    assert_int_equal(build(program, NULL), CL_BUILD_PROGRAM_FAILURE);
    expect_in_log(program, ":2:11: error");
    CREATE(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel, program, "k");
    const char *const bad[] = {"-O9", "-D", "-I \"open", "-cl-std=CL2.0", "-create-library"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        assert_int_equal(build(program, bad[i]), CL_INVALID_BUILD_OPTIONS);
        expect_in_log(program, "option: -");
    }
    ASSERT_CL(build(program, "-DMISSING"));
    ASSERT_INFO_STRING("", clGetProgramBuildInfo, program, cl.device, CL_PROGRAM_BUILD_LOG);
    CREATE(CL_INVALID_KERNEL_NAME, clCreateKernel, program, "other");
    clReleaseProgram(program);
}

static void options_and_pieces_reach_the_source(void **state) {
    (void)state;
    const char *pieces[] = {"kernel void k(global int *x) {ignored",
                            "*x = A + B + F(2) + sizeof(S) + __OPENCL_C_VERSION__ +",
                            "__FAST_RELAXED_MATH__; } kernel void other(void) {}"};
    const size_t lengths[] = {30, 0, strlen(pieces[2]) + 1};
    cl_program program = MAKE(clCreateProgramWithSource, cl.context, 3, pieces, lengths);
    ASSERT_CL(build(program, "-DA\t-D B=\"1000 * 2\" '-DF(n)=n * 10000' -DS=\\\"ab\\\"\n"
                             "-cl-std=CL1.1 -cl-fast-relaxed-math -cl-mad-enable -w"));
    ASSERT_INFO_STRING("k;other", clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
    expect_result(program, 1 + 2000 + 20000 + 3 + 110 + 1);
}

static void subnormals_are_flushed_only_on_request(void **state) {
    (void)state;
    const cl_device_fp_config floats =
        INFO(cl_device_fp_config, clGetDeviceInfo, cl.device, CL_DEVICE_SINGLE_FP_CONFIG);
    if (!(floats & CL_FP_DENORM))
        test_skip("the device promises nothing about subnormal floats");
    for (int flushes = 0; flushes < 2; flushes++) {
        cl_program program = harness_source(
            cl.context, "kernel void k(global int *x) { *x = as_int(as_float(*x + 64) * 3.0f); }");
        ASSERT_CL(build(program, flushes ? "-cl-denorms-are-zero" : ""));
        expect_result(program, flushes ? 0 : 192);
    }
    volatile float least = 0x1p-149F;
    assert_true(least * 3 > 0);
}

static void argument_information_follows_the_options(void **state) {
    (void)state;
    cl_program program = harness_source(cl.context, "kernel void k(int n) {}");
    const char *const options[] = {"-w", "-w -cl-kernel-arg-info", NULL};
    for (size_t i = 0; i < 3; i++) {
        ASSERT_CL(build(program, options[i]));
        cl_kernel kernel = MAKE(clCreateKernel, program, "k");
        assert_int_equal(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, 0, NULL, NULL),
                         i ? CL_SUCCESS : CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
        clReleaseKernel(kernel);
    }
    clReleaseProgram(program);
}

static void a_binary_outlives_its_includes(void **state) {
    (void)state;
    char folder[] = "icd includes XXXXXX", path[64], options[64];
    assert_non_null(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/value.h", folder);
    snprintf(options, sizeof options, "-I\"%s\" -DTIMES=2", folder);
    FILE *header = fopen(path, "w");
    assert_non_null(header);
    fputs("#define VALUE 21\n", header);
    fclose(header);
    cl_program program = harness_source(
        cl.context, "#include \"value.h\"\nkernel void k(global int *x) { *x = VALUE * TIMES; }");
    cl_int error = build(program, options);
    unlink(path);
    rmdir(folder);
    ASSERT_CL(error);

    size_t size_bytes;
    unsigned char *bytes = take_binary(program, &size_bytes);
    program = load_binary(CL_SUCCESS, bytes, size_bytes);
    free(bytes);
    assert_int_equal(type_of(program), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    ASSERT_CL(build(program, NULL));
    expect_result(program, 42);
}

static void damaged_binaries_are_refused(void **state) {
    (void)state;
    size_t size_bytes;
    unsigned char *bytes = take_binary(compiled("kernel void k(void) {}", "-DA"), &size_bytes);
    for (size_t i = 0; i < size_bytes; i++) {
        load_binary(i ? CL_INVALID_BINARY : CL_INVALID_VALUE, bytes, i);
        bytes[i] ^= 1;
        load_binary(CL_INVALID_BINARY, bytes, size_bytes);
        bytes[i] ^= 1;
    }
    load_binary(CL_INVALID_BINARY, bytes, size_bytes + 1);
    clReleaseProgram(load_binary(CL_SUCCESS, bytes, size_bytes));
    free(bytes);
}

static void units_link_through_a_library(void **state) {
    (void)state;
    cl_program header = harness_source(cl.context, "int tens(void); int ones(void);");
    cl_program user = harness_source(
        cl.context, "#include \"lib/digits.h\"\nstatic int own(void) { return 100; }"
                    "kernel void k(global int *x) { *x = own() + tens() + ones(); }");
    const char *name = "lib/digits.h";
    ASSERT_CL(clCompileProgram(user, 0, NULL, NULL, 1, &header, &name, NULL, NULL));
    assert_int_equal(type_of(user), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    cl_program parts[] = {
        compiled("static int own(void) { return N; } int tens(void) { return own(); }", "-DN=20"),
        compiled("int ones(void) { return N; }", "-DN=3")};
    cl_program library =
        MAKE(clLinkProgram, cl.context, 0, NULL, "-create-library", 2, parts, NULL, NULL);
    size_t size_bytes;
    unsigned char *bytes = take_binary(library, &size_bytes);
    cl_program inputs[] = {user, load_binary(CL_SUCCESS, bytes, size_bytes), header};
    free(bytes);
    assert_int_equal(type_of(inputs[1]), CL_PROGRAM_BINARY_TYPE_LIBRARY);
    expect_result(MAKE(clLinkProgram, cl.context, 0, NULL, NULL, 2, inputs, NULL, NULL), 123);

    CREATE(CL_INVALID_OPERATION, clLinkProgram, cl.context, 0, NULL, NULL, 3, inputs, NULL, NULL);
    CREATE(CL_INVALID_LINKER_OPTIONS, clLinkProgram, cl.context, 0, NULL, "-DA", 2, inputs, NULL,
           NULL);
    cl_int error;
    cl_program failed = clLinkProgram(cl.context, 0, NULL, NULL, 1, &user, NULL, NULL, &error);
    assert_int_equal(error, CL_LINK_PROGRAM_FAILURE);
    expect_in_log(failed, "tens");
    const cl_program all[] = {failed, header, user, parts[0], parts[1], inputs[1]};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        clReleaseProgram(all[i]);
}

int program_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_go_to_the_log),
        cmocka_unit_test(options_and_pieces_reach_the_source),
        cmocka_unit_test(subnormals_are_flushed_only_on_request),
        cmocka_unit_test(argument_information_follows_the_options),
        cmocka_unit_test(a_binary_outlives_its_includes),
        cmocka_unit_test(damaged_binaries_are_refused),
        cmocka_unit_test(units_link_through_a_library),
    };
    return cmocka_run_group_tests_name("program", tests, NULL, NULL);
}
