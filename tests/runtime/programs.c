/* Sources, options, descriptions of kernels, and translation. */
#include "runtime/fixture.h"

#include <string.h>

static void kernels_are_described(void **state) {
    (void)state;
    const rn_kernel_info *info = rn_kernel_describe(fixture_kernel("brighten"));
    assert_true(info->is_stream);
    assert_int_equal(info->param_count, 3);
    assert_int_equal(rn_kernel_param(fixture_kernel("brighten"), 2)->kind, RN_PARAM_STREAM_OUT);
    assert_null(rn_kernel_param(fixture_kernel("brighten"), 3));

    const rn_param_info *param = rn_kernel_param(fixture_kernel("probe_pointers"), 1);
    assert_string_equal(param->name, "vectors");
    assert_string_equal(param->type_name, "float4*");
    assert_true(param->kind == RN_PARAM_BUFFER && param->scalar == RN_F32 && param->is_const);
    assert_true(param->components == 4 && param->element_bytes == 16);
    assert_true(rn_kernel_param(fixture_kernel("probe_pointers"), 3)->is_constant_space);

    rn_kernel_needs needs;
    ASSERT_OK(rn_kernel_analyze(fixture_kernel("fixed_group"), &needs));
    assert_true(needs.uses_groups && !needs.uses_printf);
    assert_in_range(needs.local_bytes, 32, 128);
    assert_int_equal(rn_kernel_describe(fixture_kernel("fixed_group"))->required_local_size[1], 2);
    ASSERT_OK(rn_kernel_analyze(fixture_kernel("greet"), &needs));
    assert_true(!needs.uses_groups && needs.uses_printf);
}

static void sources_are_linked_with_their_own_options(void **state) {
    (void)state;
    const rn_header header = {"twice.h", "int twice(int x);?", 17};
    const rn_source sources[] = {
        {.text = "#include \"twice.h\"\nkernel void k(global int *to) { *to = twice(N); }",
         .defines = (const char *[]){"N=20"},
         .define_count = 1,
         .headers = &header,
         .header_count = 1},
        {.text = "int twice(int x) { return 2 * x + N; }",
         .defines = (const char *[]){"N=2"},
         .define_count = 1},
    };
    rn_program *program = NULL;
    ASSERT_OK(rn_program_create(fixture_device, sources, 2, &program));
    assert_int_equal(rn_program_kernel_count(program), 1);
    assert_null(rn_program_kernel(program, 1));
    rn_buffer *result = fixture_ints(1, NULL);
    ASSERT_OK(RN_LAUNCH(rn_program_kernel(program, 0), RN_GLOBAL(1), result));
    fixture_expect_every_int(result, 42);
    rn_program_release(program);
}

static void bad_sources_are_refused(void **state) {
    (void)state;
    rn_program *program = NULL;
    ASSERT_FAILS(RN_ERROR_SOURCE, "source.cl:2:3",
                 rn_program_from_text(NULL, "kernel void k() {\n  nothing = 1; }", &program));
    assert_null(program);
    ASSERT_FAILS(RN_ERROR_FILE, "absent.cl", rn_program_from_file(NULL, "absent.cl", &program));
    ASSERT_REFUSED("text", rn_program_from_text(NULL, NULL, &program));
    ASSERT_REFUSED("at least one", rn_program_create(NULL, NULL, 0, &program));
    const rn_source source = {.text = "", .define_count = 1};
    ASSERT_REFUSED("defines", rn_program_create(NULL, &source, 1, &program));
}

static void translation_needs_no_device(void **state) {
    (void)state;
    rn_program *program = fixture_program(NULL, "kernels.cl", NULL);
    char *one = NULL, *all = NULL;
    ASSERT_OK(rn_program_translate(program, "brighten", "cuda", &one));
    assert_true(strstr(one, "__global__") && !strstr(one, "count_visits"));
    ASSERT_OK(rn_program_translate(program, NULL, "c", &all));
    assert_true(strstr(all, "brighten") && strstr(all, "count_visits"));
    rn_text_free(one);
    ASSERT_OK(rn_program_translate(program, "brighten", "opencl", &one));
    assert_non_null(strstr(one, "kernel void kernel_brighten"));
    rn_text_free(one);
    rn_text_free(all);
    ASSERT_FAILS(RN_ERROR_UNSUPPORTED, "cobol", rn_program_translate(program, NULL, "cobol", &one));
    ASSERT_REFUSED("has: brighten, split", rn_program_translate(program, "darken", "c", &one));
    ASSERT_REFUSED("no device", rn_kernel_compile(fixture_find(program, "brighten")));
    rn_program_release(program);
}

int run_program_tests(void) {
    const struct CMUnitTest programs[] = {
        cmocka_unit_test(kernels_are_described),
        cmocka_unit_test(sources_are_linked_with_their_own_options),
        cmocka_unit_test(bad_sources_are_refused),
        cmocka_unit_test(translation_needs_no_device),
    };
    return cmocka_run_group_tests(programs, NULL, NULL);
}
