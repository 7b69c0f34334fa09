/* Forms multiply-adds. It runs once on each source function, before anything is inlined or
 * specialised, so that every variant of a kernel rounds alike. */
#include "passes/passes.h"
#include "passes/rewrite.h"

static bool is_product(const ir_node *node) {
    return node->op == IR_MUL && node->may_contract;
}

static bool visit(rewriter *r, ir_node *old) {
    if ((old->op != IR_ADD && old->op != IR_SUB) || !old->may_contract)
        return false;
    uint32_t side = is_product(ir_arg(old, 0)) ? 0 : 1;
    const ir_node *product = ir_arg(old, side);
    if (!is_product(product))
        return false;
    ir_node *x = rewrite_value(r, ir_arg(product, 0));
    ir_node *y = rewrite_value(r, ir_arg(product, 1));
    ir_node *z = rewrite_value(r, ir_arg(old, 1 - side));
    if (old->op == IR_SUB && side == 0)
        z = ir_unary(&r->b, IR_NEG, z);
    else if (old->op == IR_SUB)
        y = ir_unary(&r->b, IR_NEG, y);
    rewrite_bind(r, old, ir_ternary(&r->b, IR_MAD, x, y, z));
    return true;
}

ir_function *pass_fuse(arena *memory, const ir_function *function) {
    return rewrite_function(&(rewriter){.visit = visit}, memory, function);
}
