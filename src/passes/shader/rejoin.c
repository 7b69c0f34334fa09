/* Ends each arm that has a barrier with one more. After such a barrier, PoCL 3.1 otherwise lets the
 * group's first item decide later branches for all the others. */
#include "passes/rewrite.h"
#include "passes/shader/shader.h"

static ir_list rewrite_arm(rewriter *r, const ir_block *arm) {
    rewrite_block(r, arm);
    if (ir_block_contains(arm, IR_BARRIER) && arm->last->op != IR_BARRIER)
        ir_barrier(&r->b);
    return rewrite_values(r, arm->yields);
}

static bool visit(rewriter *r, ir_node *old) {
    if (old->op != IR_IF)
        return false;
    ir_begin_if(&r->b, rewrite_value(r, ir_arg(old, 0)));
    ir_else(&r->b, rewrite_arm(r, &old->blocks[0]));
    rewrite_bind_all(r, old->results, ir_end_if(&r->b, rewrite_arm(r, &old->blocks[1])));
    return true;
}

ir_function *pass_rejoin(arena *memory, const ir_function *function) {
    return rewrite_function(&(rewriter){.visit = visit}, memory, function);
}
