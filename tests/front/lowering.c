/* The shape of the IR, where passes and speed depend on it, and the bytes of constant data. */
#include "harness.h"

static const ir_function *lower(const char *code) {
    return front_lower_kernel(harness_accept(code), 0);
}

static const ir_function *lower_body(const char *body) {
    return lower(
        arena_printf(harness_scratch(), "kernel void k(global float *g, int i) { %s }", body));
}

static uint32_t count_of(const ir_function *function, ir_op op) {
    uint32_t count = 0;
    IR_EACH_NESTED (node, &function->body) {
        count += node->op == op;
    }
    return count;
}

static const ir_node *first_of(const ir_function *function, ir_op op) {
    IR_EACH_NESTED (node, &function->body) {
        if (node->op == op)
            return node;
    }
    test_fail("there is no %s", ir_ops[op].spelling);
}

static void uses_no_more_structure_than_needed(void **state) {
    (void)state;
    static const struct {
        const char *body;
        ir_op op;
        uint32_t count;
    } cases[] = {
        {"*g = i > 0 && i < 9 ? min(i, 3) : -i;", IR_IF, 0},
        {"*g = i > 0 && g[i] > 0;", IR_IF, 1},
        {"*g = i ? exp(1.0f) : 0;", IR_IF, 1},
        {"float4 v = i; v.xy = v.zw; *g = v.y;", IR_SLOT, 0},
        {"float x; fract(*g, &x); *g = x;", IR_CALL, 1},
        {"for (;;) { if (g[i++]) break; } return;", IR_SCOPE, 0},
        {"while (i--) { if (g[i]) continue; *g = 1; }", IR_SCOPE, 1},
        {"switch (i) { case 0: *g = 1; case 1: { *g = 2; break; } default: break; }", IR_EXIT, 0},
        {"do { *g = 1; } while (0);", IR_LOOP, 0},
        {"float t[] = {1, 2, 3}; *g = t[i];", IR_SLOT, 0},
        {"float t[] = {1, 2, 3}; t[i] = 0; *g = t[1];", IR_DATA, 0},
        {"float t[16] = {0}; t[i] = 1;", IR_LOOP, 0},
        {"float t[1000] = {0}; t[i] = 1;", IR_LOOP, 1},
        {"((global float8 *)g)->s0127 = 0;", IR_STORE, 2},
        {"atomic_store_explicit(g, 1, memory_order_relaxed);", IR_FENCE, 0},
        {"atomic_store_explicit(g, 1, memory_order_release);", IR_FENCE, 1},
        {"atomic_fetch_add(g, 1);", IR_FENCE, 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (count_of(lower_body(cases[i].body), cases[i].op) != cases[i].count)
            test_fail("%s: expected %u %s", cases[i].body, cases[i].count,
                      ir_ops[cases[i].op].spelling);
}

static void promises_only_true_alignment(void **state) {
    (void)state;
    static const struct {
        const char *value;
        uint32_t align_bytes, components;
    } cases[] = {
        {"((global float4 *)g)[i]", 16, 4},
        {"((global float3 *)g)[i]", 16, 3},
        {"((global float4 *)g)[i].hi", 8, 2},
        {"vload4(i, g)", 4, 4},
        {"vloada_half3(i, (global half *)g)", 8, 3},
        {"((global struct { float4 v; float x[4]; } *)g)[i].x[0]", 4, 1},
        {"((global struct { float4 v; float x; } *)g)[i].x", 16, 1},
        {"((global struct { char c; long l; } __attribute__((packed)) *)g)[i].l", 1, 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *body = arena_printf(harness_scratch(), "%s;", cases[i].value);
        const ir_node *load = first_of(lower_body(body), IR_LOAD);
        assert_int_equal(load->access.align_bytes, cases[i].align_bytes);
        assert_int_equal(load->results.count, cases[i].components);
    }
}

static void obeys_pragmas(void **state) {
    (void)state;
    static const struct {
        const char *hint;
        uint32_t unroll;
    } cases[] = {
        {"", 0},
        {"#pragma unroll", IR_UNROLL_FULLY},
        {"#define N 2\n#pragma unroll N * 2", 4},
        {"_Pragma(\"unroll(3)\")", 3},
        {"#pragma nounroll", 1},
        {"__attribute__((opencl_unroll_hint(5)))", 5},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *body =
            arena_printf(harness_scratch(), "\n%s\nfor (int j = 0; j < i; j++);", cases[i].hint);
        assert_int_equal(first_of(lower_body(body), IR_LOOP)->unroll, cases[i].unroll);
    }
    const ir_function *function =
        lower_body("{\n#pragma OPENCL FP_CONTRACT OFF\n g[0] += g[1]; } g[2] -= g[3];");
    assert_false(first_of(function, IR_STORE)->args.items[IR_FIRST_VALUE]->may_contract);
    assert_true(function->body.last->args.items[IR_FIRST_VALUE]->may_contract);
}

static void names_library_functions(void **state) {
    (void)state;
    static const struct {
        const char *call, *name, *fast_name;
    } cases[] = {
        {"exp(*g)", "exp_f32", "native_exp_f32"},
        {"exp((double)*g)", "exp_f64", "exp_f64"},
        {"half_log(*g)", "log_f32", "log_f32"},
        {"tanh((half)*g)", "tanh_f32", "tanh_f32"},
        {"length((float3)(*g))", "length_f32x3", "length_f32x3"},
        {"convert_float_rtz(i)", "convert_f32_i32_rtz", "convert_f32_i32_rtz"},
    };
    for (size_t i = 0; i < COUNT_OF(cases) * 2; i++) {
        front_source source = harness_source(arena_printf(
            harness_scratch(), "kernel void k(global float *g, int i) { %s; }", cases[i / 2].call));
        source.fast_math = i % 2;
        const ir_node *call = first_of(front_lower_kernel(harness_build(&source, 1), 0), IR_CALL);
        assert_true(call->callee->is_builtin);
        assert_string_equal(call->callee->name, i % 2 ? cases[i / 2].fast_name : cases[i / 2].name);
    }
}

static void streams_load_first_and_store_last(void **state) {
    (void)state;
    const ir_function *function = lower("kernel void k(out int r<>, int a<>, out int s<>, int b<>)"
                                        "{ r = 1; if (a) return; s = b; }");
    uint32_t loads = 0;
    uint32_t stores = 0;
    bool is_after_body = false;
    IR_EACH (node, &function->body) {
        is_after_body |= node->op == IR_CALL;
        loads += node->op == IR_LOAD && !is_after_body;
        stores += node->op == IR_STORE && is_after_body && node->access.space == IR_GLOBAL;
    }
    assert_true(loads == 2 && stores == 2);
}

static void lays_out_constant_data(void **state) {
    (void)state;
    static const struct {
        const char *declaration, *bytes;
        uint32_t size_bytes;
    } cases[] = {
        {"char d[2][3] = {1, 2, 3, 4}", "\1\2\3\4\0\0", 6},
        {"char d[] = {[2] = 3, 4, [0] = 1}", "\1\0\3\4", 4},
        {"char d[2][2] = {[0][1] = 9, [0] = {1}, 3}", "\1\0\3\0", 4},
        {"char d[2][3] = {\"abc\", {\"d\"}}", "abcd\0\0", 6},
        {"struct { char c; short s[2]; } d = {1, {-2}}", "\1\0\xfe\xff\0\0", 6},
        {"struct { char a; union { char b; short s; }; char c; } d = {.s = 0x102, 3}",
         "\0\0\2\1\3\0", 6},
        {"struct p { char x, y; } d[] = {(struct p){1}, 3, 4}", "\1\0\3\4", 4},
        {"uchar3 d[] = {(uchar3)(1, 2, 3), 7, {8, 9}}", "\1\2\3\0\7\7\7\0\x08\x09\0\0", 12},
        {"half d[] = {1, -2}", "\0\x3c\0\xc0", 4},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *body = arena_printf(harness_scratch(), "constant %s; ((constant char *)&d)[i];",
                                        cases[i].declaration);
        const ir_data *data = first_of(lower_body(body), IR_DATA)->data;
        assert_int_equal(data->size_bytes, cases[i].size_bytes);
        assert_memory_equal(data->bytes, cases[i].bytes, cases[i].size_bytes);
    }
}

int test_lowering(void) {
    static const struct CMUnitTest tests[] = {
        cmocka_unit_test(uses_no_more_structure_than_needed),
        cmocka_unit_test(promises_only_true_alignment),
        cmocka_unit_test(obeys_pragmas),
        cmocka_unit_test(names_library_functions),
        cmocka_unit_test(streams_load_first_and_store_last),
        cmocka_unit_test(lays_out_constant_data),
    };
    return HARNESS_RUN(tests);
}
