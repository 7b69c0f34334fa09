/* Hands operations that a target lacks to the library: emulated.cl, fma.cl and refined.cl.
 * It runs late, when ranges show which 64-bit divisions are really 32-bit ones. */
#include "ir/fold.h"
#include "passes/rewrite.h"
#include "passes/shader/shader.h"

typedef struct emulator {
    rewriter r;
    emulate_rules rules;
} emulator;

static bool is_division(ir_op op) {
    return op == IR_SDIV || op == IR_UDIV || op == IR_SREM || op == IR_UREM;
}

static bool is_hard_in_words(const ir_node *node) {
    switch (node->op) {
    case IR_FROM_HALF: return true;
    case IR_S_TO_F:
    case IR_U_TO_F: return ir_arg(node, 0)->type.kind == IR_I64;
    case IR_ABS:
    case IR_ROTATE:
    case IR_SADD_SAT:
    case IR_UADD_SAT:
    case IR_SSUB_SAT:
    case IR_USUB_SAT:
    case IR_SMUL_HI:
    case IR_UMUL_HI:
    case IR_F_TO_S:
    case IR_F_TO_U: return node->type.kind == IR_I64;
    default: return is_division(node->op) && node->type.kind == IR_I64;
    }
}

static bool is_emulated(emulate_rules rules, const ir_node *node) {
    if (node->op == IR_FMA)
        return rules.lacks_fma;
    if (node->op == IR_TO_HALF)
        return rules.has_rough_halves;
    if (node->op == IR_FDIV || node->op == IR_SQRT)
        return node->type.kind == IR_F32 &&
               (node->op == IR_SQRT ? rules.has_rough_roots : rules.has_rough_division);
    return rules.has_only_words && is_hard_in_words(node);
}

static bool visit(rewriter *r, ir_node *old) {
    if (!is_emulated(((emulator *)r)->rules, old))
        return false;
    ir_builder *b = &r->b;
    ir_list args = rewrite_values(r, old->args);
    if (is_division(old->op) && ir_fits(ir_arg(old, 0), IR_I32, false) &&
        ir_fits(ir_arg(old, 1), IR_I32, false)) {
        ir_node *x = ir_resize(b, IR_I32, args.items[0], false);
        x = ir_binary(b, old->op == IR_SREM || old->op == IR_UREM ? IR_UREM : IR_UDIV, x,
                      ir_resize(b, IR_I32, args.items[1], false));
        rewrite_bind(r, old, ir_resize(b, IR_I64, x, false));
        return true;
    }
    const char *name = arena_printf(b->memory, "emulated_%s%s", ir_ops[old->op].spelling,
                                    old->op != IR_FMA          ? ""
                                    : old->type.kind == IR_F32 ? "_f32"
                                                               : "_f64");
    rewrite_bind(r, old, ir_call(b, ir_builtin(b, name), args, &old->type.kind, 1).items[0]);
    return true;
}

ir_function *pass_emulate(arena *memory, const ir_function *function, emulate_rules rules) {
    return rewrite_function(&(emulator){{.visit = visit}, rules}.r, memory, function);
}
