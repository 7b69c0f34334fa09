/* Whole programs: types and constants, kernels' signatures, and linking. */
#include "harness.h"
#include "support/files.h"

static void files_of_static_assertions_hold(void **state) {
    (void)state;
    assert_non_null(test_files[0].name);
    for (const source_file *file = test_files; file->name; file++)
        harness_build(&(front_source){.file = *file}, 1);
    harness_refuse("_Static_assert(1 + 1 == 3, \"sum\");", "static assertion failed: sum");
}

static void constants_can_be_single(void **state) {
    (void)state;
    front_source source = harness_source("_Static_assert(sizeof(0.5) == 4);");
    source.single_precision_constants = true;
    harness_build(&source, 1);
}

static void check_param(const kernel_param *param, const char *type_name, kernel_role role,
                        uint32_t offset_bytes, uint32_t size_bytes) {
    assert_string_equal(param->type_name, type_name);
    assert_int_equal(param->role, role);
    assert_int_equal(param->offset_bytes, offset_bytes);
    assert_int_equal(param->size_bytes, size_bytes);
}

static void describes_parameters(void **state) {
    (void)state;
    const front_unit *unit = harness_accept(
        "struct body { char c; double d; }; typedef short2 pair;\n"
        "kernel __attribute__((reqd_work_group_size(8, 2 * 2, 1), vec_type_hint(float4))) void k(\n"
        "    char c, global const unsigned int *restrict in, float3 v, struct body b,\n"
        "    volatile local pair *l, half h, sampler_t s, write_only image2d_array_t t,\n"
        "    constant void *raw) {}");
    const kernel_signature *k = front_kernel_signature(unit, 0);
    assert_int_equal(k->param_count, 9);
    assert_false(k->is_stream);
    assert_memory_equal(k->required_local_size, ((uint32_t[]){8, 4, 1}), 3 * sizeof(uint32_t));
    assert_string_equal(k->attributes, "reqd_work_group_size(8,4,1) vec_type_hint(float4)");
    const kernel_param *p = k->params;
    check_param(&p[0], "char", KERNEL_VALUE, 0, 1);
    check_param(&p[1], "uint*", KERNEL_BUFFER, 8, 8);
    check_param(&p[2], "float3", KERNEL_VALUE, 16, 16);
    check_param(&p[3], "struct body", KERNEL_VALUE, 32, 16);
    check_param(&p[4], "pair*", KERNEL_LOCAL, 48, 8);
    check_param(&p[5], "half", KERNEL_VALUE, 56, 2);
    check_param(&p[6], "sampler_t", KERNEL_SAMPLER, 60, 4);
    check_param(&p[7], "image2d_array_t", KERNEL_TEXTURE, 64, sizeof(kernel_texture));
    check_param(&p[8], "void*", KERNEL_BUFFER, 64 + sizeof(kernel_texture), 8);
    assert_int_equal(k->argument_bytes, 72 + sizeof(kernel_texture));
    assert_string_equal(p[1].name, "in");
    assert_true(p[1].is_const && p[1].is_restrict && p[1].element.scalar == KERNEL_U32);
    assert_true(p[2].element.components == 3 && p[3].element.scalar == KERNEL_UNTYPED);
    assert_true(p[4].is_volatile && p[4].space == IR_LOCAL && p[4].element.size_bytes == 4);
    assert_true(p[7].is_write_only && p[7].texture_shape == KERNEL_TEXTURE_2D_ARRAY);
    assert_true(p[8].is_const && p[8].space == IR_CONSTANT && p[8].element.size_bytes == 1);
}

static void stream_words_stay_ordinary_names(void **state) {
    (void)state;
    const front_unit *unit = harness_accept(
        "kernel void reduce(uchar4 out<>, int reduce, out float r<>) { r = out.x * reduce; }\n"
        "typedef int out;\n"
        "kernel void k(out n) {}");
    const kernel_signature *k = front_kernel_signature(unit, 0);
    assert_true(k->is_stream);
    check_param(&k->params[0], "uchar4", KERNEL_STREAM_IN, 0, 8);
    check_param(&k->params[1], "int", KERNEL_VALUE, 8, 4);
    check_param(&k->params[2], "float", KERNEL_STREAM_OUT, 16, 8);
    assert_int_equal(k->params[0].element.components, 4);
    assert_false(front_kernel_signature(unit, 1)->is_stream);
}

static void links_sources(void **state) {
    (void)state;
    static const char shared[] = "static int own(void) { return 1; } inline void both(void) {}\n"
                                 "struct s { int x; }; int far(struct s);\n"
                                 "extern constant int table[];\n";
    arena *memory = harness_scratch();
    front_source sources[] = {
        harness_source(arena_printf(
            memory, "%s kernel void k(global int *o) { *o = far((struct s){table[own()]}); }",
            shared)),
        harness_source(arena_printf(
            memory, "%s constant int table[] = {1, 2}; int far(struct s a) { return a.x; }",
            shared)),
    };
    assert_int_equal(front_kernel_count(harness_build(sources, 2)), 1);
    harness_refuse_sources(sources, 1, "'table' is declared but never defined");
    harness_refuse_sources((front_source[]){sources[1], sources[1]}, 2, "'far' is also defined in");
    sources[1] = harness_source("float far(int x) { return x; }");
    harness_refuse_sources(sources, 2, "'far' is defined with another type");
    sources[0].is_partial = true;
    harness_build(sources, 1);
}

int test_programs(void) {
    static const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_of_static_assertions_hold),
        cmocka_unit_test(constants_can_be_single),
        cmocka_unit_test(describes_parameters),
        cmocka_unit_test(stream_words_stay_ordinary_names),
        cmocka_unit_test(links_sources),
    };
    return HARNESS_RUN(tests);
}
