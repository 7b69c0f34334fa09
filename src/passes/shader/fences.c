/* Lavapipe in Mesa 22 takes every fence for a barrier, so a subgroup that skips one runs through
 * the next real barrier. Its atomics order memory just as well, so each fence becomes one that
 * changes nothing. */
#include "passes/rewrite.h"
#include "passes/shader/shader.h"

static bool visit(rewriter *r, ir_node *old) {
    if (old->op != IR_FENCE)
        return false;
    ir_builder *b = &r->b;
    const ir_access access = {.space = IR_GLOBAL, .align_bytes = 4, .atomic = IR_ATOMIC_OR};
    ir_atomic_access(b, access, ir_ask(b, IR_STATUS_WORD, 0), ir_int(b, IR_I32, 0), NULL);
    return true;
}

ir_function *pass_fences(arena *memory, const ir_function *function) {
    return rewrite_function(&(rewriter){.visit = visit}, memory, function);
}
