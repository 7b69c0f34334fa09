/* Hides floats from the driver's compiler, behind an XOR with a zero that it cannot know. Mesa
 * folds x * 0 to 0, and without `precise` also (a + b) - b to a and a < b ? a : b to min(a, b). */
#include "passes/passes.h"
#include "passes/rewrite.h"

typedef struct hider {
    rewriter r;
    bool hides_results;
} hider;

/* `x` is an F32 or a BOOL. */
static ir_node *hidden(ir_builder *b, ir_node *x) {
    ir_node *rank = ir_emit(
        b, &(ir_node){.op = IR_QUERY, .type = ir_scalar(IR_I32), .query = {IR_WORK_DIM, 0}});
    ir_node *zero = ir_binary_const(b, IR_USHR, rank, 2);
    if (x->type.kind == IR_BOOL)
        return ir_binary(b, IR_XOR, x, ir_binary_const(b, IR_NE, zero, 0));
    return ir_convert(b, IR_BITCAST, IR_F32, ir_binary(b, IR_XOR, ir_convert(b, IR_BITCAST, IR_I32, x), zero));
}

static bool visit(rewriter *r, ir_node *old) {
    if (((hider *)r)->hides_results && (old->op == IR_FLT || old->op == IR_FLE)) {
        rewrite_bind(r, old, hidden(&r->b, rewrite_copy_with(r, old, rewrite_values(r, old->args))));
        return true;
    }
    bool rounds = old->op == IR_ADD || old->op == IR_SUB || old->op == IR_MUL || old->op == IR_FDIV;
    if (!rounds || !ir_is_float(old->type.kind))
        return false;
    ir_list args = rewrite_values(r, old->args);
    for (uint32_t i = 0; i < args.count; i++)
        if (args.items[i]->op == IR_CONST && ir_const_float(args.items[i]) == 0)
            args.items[i] = hidden(&r->b, args.items[i]);
    ir_node *result = rewrite_copy_with(r, old, args);
    if (((hider *)r)->hides_results)
        rewrite_bind(r, old, hidden(&r->b, result));
    return true;
}

ir_function *pass_opaque(arena *memory, const ir_function *function, bool hides_results) {
    return rewrite_function(&(hider){{.visit = visit}, hides_results}.r, memory, function);
}
