/* The shape of generated code: the rewrites that speed depends on must keep happening. */
#include "compiler/compiler.h"
#include "groups.h"
#include "support/files.h"
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

typedef struct expectation {
    const char *kernel;
    compiler_target target;
    const char *present, *absent; /* either may be null */
} expectation;

static const expectation EXPECTATIONS[] = {
    {"scale", COMPILER_C_AVX512, "rn_fma_vf32", "gather"},
    {"scale", COMPILER_C_AVX2, "rn_fma_vf32", "gather"},
    {"scale", COMPILER_C_GENERIC, "vf32", "rn_fma"},
    {"brighten", COMPILER_C_AVX512, "rn_uadd_sat_vu8", "zext"},
    {"average", COMPILER_C_AVX512, "rn_low_zext_vu16_vu8", "gather"},
    {"grey", COMPILER_C_AVX512, "RN_PERMUTE(vu8", "vpgather"},
    {"rows_first", COMPILER_C_AVX512, "vf32", "gather"},
    {"grid_stride", COMPILER_C_AVX512, "rn_store_masked_vf32", "gather"},
    {"index_across_barrier", COMPILER_C_AVX512, "RN_PERMUTE(vu32", "gather"},
    {"private_array", COMPILER_C_AVX512, "RN_PERMUTE(vu32", "u8 taps"},
    {"local_counts", COMPILER_C_AVX512, NULL, "__atomic"},
    {"sparse_rows", COMPILER_C_AVX512, NULL, "gather"},
    {"look_up", COMPILER_C_AVX512, "rn_gather_vf32", NULL},
    {"mix_four", COMPILER_C_AVX2, "0, 2, 8, 10, 4, 6, 12, 14", "0, 2, 4, 6"},
    {"long_filter", COMPILER_C_AVX512, "RN_PERMUTE(vu32", NULL},
    {"long_filter", COMPILER_C_AVX2, NULL, "RN_PERMUTE(v"},
    {"index_across_barrier", COMPILER_GLSL, "barrier()", "controlBarrier"},
    {"add_vectors", COMPILER_C_AVX2, "vu8", "RN_PERMUTE(v"},
    {"swap_lanes", COMPILER_C_AVX512, "RN_PERMUTE(vu32", "gather"},
    {"keep_odd", COMPILER_C_AVX512, "vpcompressd", "prefetch"},
    {"keep_odd", COMPILER_CUDA, "prefetch.global.L2", NULL},
    {"resident", COMPILER_CUDA, "__launch_bounds__(64, 3)", NULL},
    {"scale", COMPILER_CUDA, "rn_group4_f32", NULL},
    {"brighten", COMPILER_CUDA, "rn_group4_u32", NULL},
    {"grey", COMPILER_CUDA, "rn_group4_u32", NULL},
    {"tile_of_bytes", COMPILER_CUDA, "rn_group4_u32", "(u8)"},
    {"picks_from_vector", COMPILER_CUDA, "rn_group4_u32", "for ("},
    {"quantised_dot", COMPILER_CUDA, "rn_dot4_signed_u32", "(s8)"},
    {"quantised_dot", COMPILER_GLSL, "rn_signed_dot", NULL},
    {"packed_dot", COMPILER_CUDA, "rn_dot4_signed_u32", "rn_dot4_u32"},
    {"even_bytes", COMPILER_CUDA, "rn_hide_u32", NULL},
    {"wait_for_flag", COMPILER_CUDA, "volatile", NULL},
    {"look_up", COMPILER_CUDA, "__restrict__", "rn_group"},
};

static const compiler_variant USUAL = {.rank = 1,
                                       .local_size = {64, 1, 1},
                                       .is_small = true,
                                       .is_aligned = true,
                                       .has_no_offset = true,
                                       .is_whole = true,
                                       .is_disjoint = true};

static compiler_output generate(const char *kernel, compiler_target target,
                                compiler_variant variant) {
    compiler_unit *unit = NULL;
    compiler_output output = {0};
    ASSERT_OK(compiler_parse(&(front_source){.file = test_files[0]}, 1, &unit));
    uint32_t index = 0;
    while (strcmp(front_kernel_signature(compiler_front(unit), index)->name, kernel) != 0)
        index++;
    variant.rank = strcmp(kernel, "rows_first") == 0 ? 2 : variant.rank;
    ASSERT_OK(compiler_generate(unit, &index, 1, target, &variant, &output));
    compiler_free(unit);
    return output;
}

static compiler_plan plan_of(const char *kernel, compiler_target target, compiler_variant variant) {
    compiler_output output = generate(kernel, target, variant);
    free(output.text);
    return output.plan;
}

static void check_shape(const expectation *wanted, compiler_variant variant) {
    char *code = generate(wanted->kernel, wanted->target, variant).text;
    if (wanted->present && !strstr(code, wanted->present))
        test_fail("%s lacks %s:\n%s", wanted->kernel, wanted->present, code);
    if (wanted->absent && strstr(code, wanted->absent))
        test_fail("%s has %s:\n%s", wanted->kernel, wanted->absent, code);
    free(code);
}

static void code_has_its_shape(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(EXPECTATIONS); i++)
        check_shape(&EXPECTATIONS[i], USUAL);
}

static void lanes_follow_the_contiguous_axis(void **state) {
    (void)state;
    assert_int_equal(plan_of("rows_first", COMPILER_C_AVX2, USUAL).lane_axis, 1);
}

static void a_group_of_one_is_plain_code(void **state) {
    (void)state;
    compiler_variant lone = USUAL;
    lone.local_size[0] = 1;
    char *code = generate("local_counts", COMPILER_C_AVX512, lone).text;
    assert_null(strstr(code, "__atomic"));
    free(code);
    code = generate("own_table", COMPILER_C_AVX512, lone).text;
    assert_non_null(strstr(code, "[1024]"));
    free(code);
}

static void a_warp_with_volatile_stores_runs_in_step(void **state) {
    (void)state;
    assert_int_equal(plan_of("last_warp", COMPILER_C_GENERIC, USUAL).lanes,
                     COMPILER_SUBGROUP_ITEMS);
}

static void only_plain_outputs_go_past_the_caches(void **state) {
    (void)state;
    compiler_variant huge = USUAL;
    huge.bypasses_cache = true;
    assert_int_equal(plan_of("average", COMPILER_C_AVX512, USUAL).bypass_item_bytes, 3);
    check_shape(&(expectation){"long_filter", COMPILER_C_AVX2, NULL, "vmovntps"}, USUAL);
    check_shape(&(expectation){"long_filter", COMPILER_C_AVX2, "vmovntps", NULL}, huge);
    check_shape(&(expectation){"average", COMPILER_C_AVX512, "sfence", NULL}, huge);
    assert_int_equal(plan_of("average", COMPILER_C_GENERIC, huge).bypass_item_bytes, 0);
    assert_int_equal(plan_of("scale", COMPILER_C_AVX512, huge).bypass_item_bytes, 0);
    assert_int_equal(plan_of("copy_and_count", COMPILER_C_AVX512, huge).bypass_item_bytes, 0);
}

static void gpu_threads_move_sixteen_bytes(void **state) {
    (void)state;
    assert_int_equal(plan_of("brighten", COMPILER_CUDA, USUAL).lanes, 16);
    assert_int_equal(plan_of("scale", COMPILER_CUDA, USUAL).lanes, 4);
    assert_int_equal(plan_of("look_up", COMPILER_CUDA, USUAL).lanes, 1);
    compiler_plan unaligned = plan_of("brighten", COMPILER_CUDA, (compiler_variant){.rank = 1});
    assert_int_equal(unaligned.lanes, 16);
    assert_true(unaligned.is_skewed);
}

static void large_gpu_launches_widen_more(void **state) {
    (void)state;
    static const struct {
        const char *kernel;
        uint32_t lanes;
        const char *present, *absent;
    } cases[] = {
        {"look_up", 4, "rn_group4_f32", NULL},
        {"over_the_grid", 4, "rn_group4_f32", NULL},
        {"as_in_cuda", 16, "rn_group4_u32", NULL},
        {"halved_and_mirrored", 16, "rn_group2_u32", NULL},
        {"tree_sum", 4, "rn_group4_f32", NULL},
        {"three_taps", 16, "rn_dot4_u32", NULL},
        {"wide_taps", 16, "rn_dot2_high_u32", NULL},
        {"taps_on_shorts", 8, "rn_dot2_signed_u32", NULL},
        {"pull_of_all", 1, "#pragma unroll 16", NULL},
        {"middle_of_three", 16, "__vminu2", NULL},
        {"sparse_rows", 1, "rn_group4_f32", NULL},
        {"wait_for_flag", 1, NULL, "rn_group"},
    };
    compiler_variant large = USUAL;
    large.is_large = large.has_round_rows = true;
    large.local_size[0] = 256;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(plan_of(cases[i].kernel, COMPILER_CUDA, large).lanes, cases[i].lanes);
        check_shape(
            &(expectation){cases[i].kernel, COMPILER_CUDA, cases[i].present, cases[i].absent},
            large);
    }
    assert_true(plan_of("as_in_cuda", COMPILER_C_AVX2, USUAL).ignores_groups);
    assert_false(plan_of("tree_sum", COMPILER_C_AVX2, large).ignores_groups);
}

static void output_is_deterministic(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(EXPECTATIONS); i++) {
        char *first =
            generate(EXPECTATIONS[i].kernel, EXPECTATIONS[i].target, (compiler_variant){0}).text;
        char *second =
            generate(EXPECTATIONS[i].kernel, EXPECTATIONS[i].target, (compiler_variant){0}).text;
        assert_string_equal(first, second);
        free(first);
        free(second);
    }
}

int test_shapes(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(code_has_its_shape),
        cmocka_unit_test(lanes_follow_the_contiguous_axis),
        cmocka_unit_test(a_group_of_one_is_plain_code),
        cmocka_unit_test(a_warp_with_volatile_stores_runs_in_step),
        cmocka_unit_test(only_plain_outputs_go_past_the_caches),
        cmocka_unit_test(gpu_threads_move_sixteen_bytes),
        cmocka_unit_test(large_gpu_launches_widen_more),
        cmocka_unit_test(output_is_deterministic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
