/* The builder's rules and ranges against plain evaluation, on random integer expressions. */
#include "groups.h"
#include "ir/fold.h"
#include "support/seeded.h"
#include "support/test.h"

#include <math.h>

enum {
    SAMPLES = 8,
    TERMS = 48,
    FUNCTIONS = 3000,
    PARAMS_OF_EACH_KIND = 2
};

/* A built value, and what the expression as written gives for each sample of the parameters. */
typedef struct term {
    ir_node *built;
    uint64_t expected[SAMPLES];
} term;

typedef struct trial {
    seeded random;
    ir_builder b;
    term terms[TERMS];
    uint32_t count;
} trial;

static arena memory;
static jmp_buf trap;

static uint64_t run(const trial *t, const ir_node *node, uint32_t sample) {
    if (node->op == IR_CONST || node->op == IR_PARAM)
        return node->op == IR_CONST ? node->bits : t->terms[node->part.index].expected[sample];
    uint64_t operands[3] = {0};
    uint64_t bits = 0;
    for (uint32_t i = 0; i < node->args.count; i++)
        operands[i] = run(t, ir_arg(node, i), sample);
    assert_true(ir_evaluate(node, operands, &bits));
    return bits;
}

static term constant(trial *t, ir_kind kind) {
    term made = {ir_const(&t->b, ir_scalar(kind),
                          seeded_awkward(&t->random, kind == IR_BOOL ? 8 : ir_kind_bits(kind))),
                 {0}};
    for (uint32_t i = 0; i < SAMPLES; i++)
        made.expected[i] = made.built->bits;
    return made;
}

/* Mostly a recent term, so that rules meet each other's results. */
static term operand(trial *t, ir_kind kind) {
    for (uint32_t i = t->count; i-- > 0 && !seeded_chance(&t->random, 3);)
        if (t->terms[i].built->type.kind == kind && seeded_chance(&t->random, 50))
            return t->terms[i];
    return constant(t, kind);
}

static bool divides_badly(ir_op op, const term *divisor) {
    bool divides = op == IR_SDIV || op == IR_UDIV || op == IR_SREM || op == IR_UREM;
    for (uint32_t i = 0; divides && i < SAMPLES; i++)
        if (!divisor->expected[i])
            return true;
    return false;
}

static void add_operation(trial *t) {
    ir_op op = (ir_op)(IR_ADD + seeded_below(&t->random, IR_TRUNC - IR_ADD + 1));
    ir_kind kind = (ir_kind)(IR_BOOL + seeded_below(&t->random, IR_I64));
    ir_kind result = (ir_kind)(IR_I8 + seeded_below(&t->random, 4));
    ir_form form = ir_ops[op].form;
    bool converts = form == IR_FORM_CONVERT;
    if (!(ir_ops[op].kinds >> kind & 1) || (op == IR_DOT4 && kind != IR_I32) ||
        (converts && (result == kind || (op == IR_TRUNC) != (result < kind))))
        return;
    term operands[3] = {operand(t, op == IR_SELECT ? IR_BOOL : kind),
                        seeded_chance(&t->random, 30) ? constant(t, kind) : operand(t, kind),
                        operand(t, kind)};
    if (divides_badly(op, &operands[1]))
        return;
    ir_node model = {.op = op,
                     .type = ir_scalar(converts                  ? result
                                       : form == IR_FORM_COMPARE ? IR_BOOL
                                                                 : kind),
                     .args = IR_LIST(operands[0].built, operands[1].built, operands[2].built)};
    model.args.count = op == IR_SELECT || form == IR_FORM_TERNARY ? 3
                       : converts || form == IR_FORM_UNARY        ? 1
                                                                  : 2;
    term *made = &t->terms[t->count++];
    for (uint32_t i = 0; i < SAMPLES; i++)
        assert_true(ir_evaluate(
            &model,
            (uint64_t[]){operands[0].expected[i], operands[1].expected[i], operands[2].expected[i]},
            &made->expected[i]));
    made->built = ir_emit(&t->b, &model);
}

static void check_term(const trial *t, const term *checked) {
    const ir_node *node = checked->built;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        int64_t value = ir_sign_extend(node->type.kind, checked->expected[i]);
        assert_int_equal(run(t, node, i), checked->expected[i]);
        assert_true(value >= node->facts.low && value <= node->facts.high);
        assert_true(!value ||
                    (uint32_t)__builtin_ctzll(checked->expected[i]) >= node->facts.trailing_zeros);
    }
}

static void rules_and_ranges_keep_every_value(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < FUNCTIONS; seed++) {
        trial t = {.random = {seed}, .b = ir_begin_function(&memory, "trial")};
        for (; t.count < 4 * PARAMS_OF_EACH_KIND; t.count++) {
            ir_kind kind = (ir_kind)(IR_I8 + t.count % 4);
            t.terms[t.count].built = ir_add_param(&t.b, kind, NULL);
            for (uint32_t i = 0; i < SAMPLES; i++)
                t.terms[t.count].expected[i] =
                    seeded_awkward(&t.random, ir_kind_bits(kind)) & ir_kind_mask(kind);
        }
        while (t.count < TERMS)
            add_operation(&t);
        for (uint32_t i = 0; i < TERMS; i++)
            check_term(&t, &t.terms[i]);
        ir_validate(&memory, ir_end_function(&t.b, IR_NONE), "folding");
        arena_free(&memory);
    }
}

static int64_t folded(ir_op op, ir_kind kind, int64_t x, int64_t y) {
    ir_builder b = ir_begin_function(&memory, "constants");
    int64_t value = ir_const_int(ir_binary(&b, op, ir_int(&b, kind, x), ir_int(&b, kind, y)));
    arena_free(&memory);
    return value;
}

static void integers_fold_as_the_language_says(void **state) {
    (void)state;
    assert_int_equal(folded(IR_SREM, IR_I32, -1, 768), -1);
    assert_int_equal(folded(IR_UREM, IR_I32, -1, 768), 255);
    assert_int_equal(folded(IR_SDIV, IR_I64, INT64_MIN, -1), INT64_MIN);
    assert_int_equal(folded(IR_ADD, IR_I32, INT32_MAX, 1), INT32_MIN);
    assert_int_equal(folded(IR_SHL, IR_I32, 1, 33), 2);
    assert_int_equal(folded(IR_SSHR, IR_I8, -128, 7), -1);
    assert_int_equal(folded(IR_ROTATE, IR_I16, 0x4001, 2), 5);
    assert_int_equal(folded(IR_UADD_SAT, IR_I8, 200, 100), -1);
    assert_int_equal(folded(IR_SSUB_SAT, IR_I16, -30000, 10000), -32768);
    assert_int_equal(folded(IR_UMUL_HI, IR_I64, -1, -1), -2);
}

static void every_half_survives_a_round_trip(void **state) {
    (void)state;
    ir_builder b = ir_begin_function(&memory, "halves");
    for (int64_t bits = 0; bits < 0x10000; bits++) {
        ir_node *single = ir_convert(&b, IR_FROM_HALF, IR_F32, ir_int(&b, IR_I16, bits));
        if (!isnan(ir_const_float(single)))
            assert_int_equal(ir_convert(&b, IR_TO_HALF, IR_I16, single)->bits, bits);
    }
    assert_int_equal(ir_convert(&b, IR_TO_HALF, IR_I16, ir_float(&b, IR_F32, 2049))->bits, 0x6800);
    assert_int_equal(ir_convert(&b, IR_TO_HALF, IR_I16, ir_float(&b, IR_F32, 65520))->bits, 0x7c00);
    arena_free(&memory);
}

int test_folding(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rules_and_ranges_keep_every_value),
        cmocka_unit_test(integers_fold_as_the_language_says),
        cmocka_unit_test(every_half_survives_a_round_trip),
    };
    memory.trap = &trap;
    if (setjmp(trap))
        test_fail("%s", rn_error_message());
    return cmocka_run_group_tests(tests, NULL, NULL);
}
