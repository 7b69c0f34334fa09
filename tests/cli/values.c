/* Values on the command line, launch sizes and --time. */
#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INTEGERS "run kernels.cl keep_integers --global 1 --out kept=k.npy:8 "
#define REALS "run kernels.cl keep_reals --global 1 --out kept=k.npy:6 "

static void integers_arrive_exactly(void **state) {
    (void)state;
    expect_success(INTEGERS "a=-128 b=0xff c=010 d=18446744073709551615 e=-9223372036854775808 "
                            "f=-1,+2,32767");
    expect_npy("k.npy", "'<i8'", "(8,)",
               VALUES(int64_t, -128, 255, 10, -1, INT64_MIN, -1, 2, 32767));
}

static void cuda_variables_and_shared_memory_are_set(void **state) {
    (void)state;
    static const char source[] = "__constant__ int table[4]; __device__ int scale = 1, calls = 5;\n"
                                 "__global__ void k(int *out) {\n"
                                 "    extern __shared__ int cells[];\n"
                                 "    cells[threadIdx.x] = table[threadIdx.x] * scale;\n"
                                 "    __syncthreads();\n"
                                 "    out[threadIdx.x] = cells[2 - threadIdx.x];\n"
                                 "    atomicAdd(&calls, 1);\n"
                                 "}\n";
    write_file("k.cu", source, strlen(source));
    write_npy("t.npy", "'<i4'", "(2,)", VALUES(int32_t, 1, 2));
    expect_success("run k.cu k table=t.npy scale=10 --out out=o.npy:3 --out calls=c.npy --local 3 "
                   "--shared 12");
    expect_npy("o.npy", "'<i4'", "(3,)", VALUES(int32_t, 0, 20, 10));
    expect_npy("c.npy", "'<i4'", "(1,)", VALUES(int32_t, 8));
    expect_failure("run k.cu k --out out=o.npy:3", 1, "needs a size for its extern __shared__");
    expect_failure("run k.cu k scale=t.npy --out out=o.npy:3", 1, "has 4 bytes, but t.npy has 8");
}

static void reals_round_to_nearest(void **state) {
    (void)state;
    expect_success(REALS "a=0.1 b=-1e300 c=65504,2047.6,6e-8,-inf");
    expect_npy("k.npy", "'<f8'", "(6,)",
               VALUES(double, 0.1F, -1e300, 65504, 2048, 0x1p-24, -INFINITY));
}

static void a_value_that_does_not_fit_is_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {INTEGERS "a=128 b=0 c=0 d=0 e=0 f=0,0,0", "a: '128' is outside the range of char"},
        {INTEGERS "a=-129 b=0 c=0 d=0 e=0 f=0,0,0", "a: '-129' is outside"},
        {INTEGERS "a=0 b=-1 c=0 d=0 e=0 f=0,0,0", "b: '-1' is outside"},
        {INTEGERS "a=0 b=0 c=1.5 d=0 e=0 f=0,0,0", "c: '1.5' is not a whole number"},
        {INTEGERS "a=0 b=0 c=1,5 d=0 e=0 f=0,0,0", "c: takes 1 number"},
        {INTEGERS "a=0 b=0 c=0 d=18446744073709551616 e=0 f=0,0,0", "d: '1844"},
        {INTEGERS "a=0 b=0 c=0 d=0 e=0 f=0,0", "f: takes 3 numbers"},
        {INTEGERS "a=0 b=0 c=0 d=0 e=0 f=0,,0", "f: '' is not"},
        {INTEGERS "a=0 b=0 c=0 d=0 f=0,0,0", "e: needs a value"},
        {INTEGERS "a=0 a=1", "a: has two values"},
        {INTEGERS "z=0", "no parameter 'z'"},
        {INTEGERS "--out a=a.npy", "a: --out saves buffers"},
        {REALS "a=1e39 b=0 c=0,0,0,0", "outside the range of float"},
        {REALS "a=1x b=0 c=0,0,0,0", "'1x' is not a number"},
        {REALS "a=0 b=0 c=0,0,0,65520", "outside the range of half"},
        {"run kernels.cl accumulate x=1,2 --out y=y.npy", "takes a file"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_failure(cases[i][0], 1, cases[i][1]);
}

static void the_global_size_is_the_output_shape_reversed(void **state) {
    (void)state;
    expect_success("run kernels.cl number_items --out places=p.npy:2x3");
    expect_npy("p.npy", "'<i4'", "(2, 3)", VALUES(int32_t, 0, 1, 2, 10, 11, 12));
    expect_success("run kernels.cl number_items --out places=p.npy:5 --global 2,2");
    expect_npy("p.npy", "'<i4'", "(5,)", VALUES(int32_t, 0, 1, 10, 11, 0));
    expect_failure("run kernels.cl number_items places=p.npy", 2, "give --global");
    expect_failure("run kernels.cl number_items --out places=p.npy", 1, "no input gives a shape");
}

static void axes_that_the_kernel_ignores_get_a_warning(void **state) {
    (void)state;
    write_npy("x.npy", "'<f4'", "(2, 3)", VALUES(float, 1, 2, 3, 4, 5, 6));
    expect_failure("run kernels.cl accumulate x=x.npy --out y=y.npy", 0,
                   "has 2 axes, but kernel accumulate asks for its position on 1, so each position "
                   "runs 2 times; give --global");
    expect_failure("run kernels.cl number_items --out places=p.npy:4x2x3", 0, "runs 4 times");
    expect_success("run kernels.cl accumulate x=x.npy --out y=y.npy:1x6");
    expect_success("run kernels.cl accumulate x=x.npy --out y=y.npy --global 6");
    expect_npy("y.npy", "'<f4'", "(2, 3)", VALUES(float, 1, 2, 3, 4, 5, 6));
}

static void local_sizes_and_local_memory_are_passed(void **state) {
    (void)state;
    write_npy("v.npy", "'<i4'", "(6,)", VALUES(int32_t, 1, 2, 3, 4, 5, 6));
    expect_success(
        "run kernels.cl reverse_groups values=v.npy held=12 --local 3 --out values=v.npy");
    expect_npy("v.npy", "'<i4'", "(6,)", VALUES(int32_t, 3, 2, 1, 6, 5, 4));
}

static void timing_leaves_the_results_of_one_run(void **state) {
    (void)state;
    const char *text = expect_success("run kernels.cl append --out count=c.npy:1 "
                                      "--out list=l.npy:5 --global 4 --time")
                           ->out.bytes;
    const char start[] = "first\ncompile_ms=", middle[] = "\nkernel_ms=";
    char *end = NULL;
    assert_memory_equal(text, start, strlen(start));
    assert_true(strtod(text + strlen(start), &end) > 0);
    assert_memory_equal(end, middle, strlen(middle));
    assert_true(strtod(end + strlen(middle), &end) > 0);
    assert_string_equal(end, "\n");
    expect_npy("c.npy", "'<i4'", "(1,)", VALUES(int32_t, 4));
    expect_npy("l.npy", "'<i4'", "(5,)", VALUES(int32_t, 7, 7, 7, 7, 0));
}

static void a_stray_pointer_is_an_error(void **state) {
    (void)state;
    write_npy("far.npy", "'<i4'", "(1,)", VALUES(int32_t, 4));
    expect_failure("run kernels.cl append count=far.npy --out list=stray.npy:5 --global 4 "
                   "--device cpu",
                   1, "outside its memory");
    assert_int_equal(count_files("stray.npy"), 0);
}

int test_values(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_arrive_exactly),
        cmocka_unit_test(cuda_variables_and_shared_memory_are_set),
        cmocka_unit_test(reals_round_to_nearest),
        cmocka_unit_test(a_value_that_does_not_fit_is_refused),
        cmocka_unit_test(the_global_size_is_the_output_shape_reversed),
        cmocka_unit_test(axes_that_the_kernel_ignores_get_a_warning),
        cmocka_unit_test(local_sizes_and_local_memory_are_passed),
        cmocka_unit_test(timing_leaves_the_results_of_one_run),
        cmocka_unit_test(a_stray_pointer_is_an_error),
    };
    return RUN_IN_SCRATCH_FOLDER(tests);
}
