/* The validator must notice what a faulty pass would leave, and the listing must show the rest. */
#include "groups.h"
#include "ir/build.h"
#include "support/test.h"

#include <string.h>

static arena memory;

static void expect_complaint(void (*build)(ir_builder *b, ir_node *x), const char *complaint) {
    jmp_buf trap;
    memory.trap = &trap;
    if (!setjmp(trap)) {
        ir_builder b = ir_begin_function(&memory, "faulty");
        build(&b, ir_add_param(&b, IR_I32, "x"));
        ir_validate(&memory, ir_end_function(&b, IR_NONE), "a test");
        test_fail("no complaint of '%s'", complaint);
    }
    arena_free(&memory);
    assert_int_equal(memory.status, RN_ERROR_INTERNAL);
    if (!strstr(rn_error_message(), complaint))
        test_fail("expected '%s', got: %s", complaint, rn_error_message());
}

static void use_outside_its_block(ir_builder *b, ir_node *x) {
    ir_begin_if(b, ir_binary_const(b, IR_EQ, x, 1));
    ir_node *inner = ir_binary(b, IR_MUL, x, x);
    ir_end_if(b, IR_NONE);
    ir_unary(b, IR_NEG, inner);
}

static void mix_types(ir_builder *b, ir_node *x) {
    ir_binary(b, IR_ADD, x, ir_add_param(b, IR_I64, "y"));
}

static void carry_another_type(ir_builder *b, ir_node *x) {
    ir_begin_loop(b, IR_LIST(x));
    ir_end_loop(b, IR_LIST(ir_float(b, IR_F32, 1)));
}

static void break_inside_an_if(ir_builder *b, ir_node *x) {
    ir_node *condition = ir_binary_const(b, IR_EQ, x, 1);
    ir_begin_loop(b, IR_NONE);
    ir_begin_if(b, condition);
    ir_break_if(b, condition, IR_NONE);
    ir_end_if(b, IR_NONE);
    ir_end_loop(b, IR_NONE);
}

static void faults_are_named(void **state) {
    (void)state;
    expect_complaint(use_outside_its_block, "not visible");
    expect_complaint(mix_types, "operand types differ");
    expect_complaint(carry_another_type, "wrong type");
    expect_complaint(break_inside_an_if, "not directly in a loop");
}

static void a_loop_is_listed(void **state) {
    (void)state;
    jmp_buf trap;
    memory.trap = &trap;
    if (setjmp(trap))
        test_fail("%s", rn_error_message());
    ir_builder b = ir_begin_function(&memory, "halve");
    ir_node *x = ir_begin_loop(&b, IR_LIST(ir_add_param(&b, IR_I32, "x")))->blocks->params.items[0];
    ir_break_if(&b, ir_binary_const(&b, IR_ULT, x, 10), IR_LIST(x));
    ir_list results = ir_end_loop(&b, IR_LIST(ir_binary_const(&b, IR_USHR, x, 1)));
    text listing = {.memory = &memory};
    ir_print(&listing, ir_end_function(&b, results));
    assert_string_equal(text_string(&listing), "halve (%x.0:i32) {\n"
                                               "  %5:i32 = loop %x.0 [#1] (%2:i32) {\n"
                                               "    %4:bool = ult %2, 10\n"
                                               "    break_if %4, %2\n"
                                               "    %8:i32 = ushr %2, 1\n"
                                               "    yield %8\n"
                                               "  }\n"
                                               "  yield %5\n"
                                               "}\n");
    arena_free(&memory);
}

int test_validator(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(faults_are_named),
                                       cmocka_unit_test(a_loop_is_listed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
