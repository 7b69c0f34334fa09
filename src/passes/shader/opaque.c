/* Hides floats from the driver's compiler, by adding to their bits a zero that it cannot know. Mesa
 * folds x * 0 to 0, and without `precise` also (a + b) - b to a, a < b ? a : b to min(a, b), and 0
 * < abs(x) to x != 0. NVIDIA's GLSL compiler loses NaN when it negates the comparison that ends a
 * loop. */
#include "passes/rewrite.h"
#include "passes/shader/shader.h"

typedef struct hider {
    rewriter r;
    bool hides_results;
    bool *decides; /* by id: a BOOL that a branch or a break depends on */
} hider;

ir_node *opaque_zero(ir_builder *b) {
    ir_node *rank = ir_emit(
        b, &(ir_node){.op = IR_QUERY, .type = ir_scalar(IR_I32), .query = {IR_WORK_DIM, 0}});
    return ir_binary_const(b, IR_USHR, rank, 2);
}

static ir_node *hidden(ir_builder *b, ir_node *x) {
    ir_kind word = ir_int_kind(ir_kind_bytes(x->type.kind));
    ir_node *zero = ir_resize(b, word, opaque_zero(b), false);
    return ir_convert(b, IR_BITCAST, x->type.kind,
                      ir_binary(b, IR_ADD, ir_convert(b, IR_BITCAST, word, x), zero));
}

static ir_node *hidden_if_zero(ir_builder *b, ir_node *x) {
    return x->op == IR_CONST && ir_const_float(x) == 0 ? hidden(b, x) : x;
}

/* x - x is not zero for a NaN or an infinity. */
static bool may_cancel(const ir_node *node) {
    return node->op == IR_SUB || ir_arg(node, 0)->op == IR_NEG || ir_arg(node, 1)->op == IR_NEG;
}

static ir_node *hidden_order(ir_builder *b, ir_op op, ir_node *x, ir_node *y) {
    if (op == IR_LESSER)
        return ir_ternary(b, IR_SELECT, hidden_order(b, IR_FLT, x, y), x, y);
    if (op == IR_GREATER)
        return ir_ternary(b, IR_SELECT, hidden_order(b, IR_FLT, y, x), x, y);
    ir_node *never = ir_binary_const(b, IR_NE, opaque_zero(b), 0);
    return ir_binary(b, IR_XOR, ir_binary(b, op, x, y), never);
}

static bool visit(rewriter *r, ir_node *old) {
    bool orders =
        old->op == IR_FLT || old->op == IR_FLE || old->op == IR_LESSER || old->op == IR_GREATER;
    if (orders && (((hider *)r)->hides_results || ((hider *)r)->decides[old->id])) {
        ir_node **args = rewrite_values(r, old->args).items;
        for (uint32_t i = 0; i < 2 && ((hider *)r)->hides_results; i++)
            args[i] = hidden_if_zero(&r->b, args[i]);
        rewrite_bind(r, old, hidden_order(&r->b, old->op, args[0], args[1]));
        return true;
    }
    bool rounds = old->op == IR_ADD || old->op == IR_SUB || old->op == IR_MUL || old->op == IR_FDIV;
    if (!rounds || !ir_is_float(old->type.kind))
        return false;
    ir_list args = rewrite_values(r, old->args);
    for (uint32_t i = 0; i < args.count; i++)
        args.items[i] = hidden_if_zero(&r->b, args.items[i]);
    if (((hider *)r)->hides_results && may_cancel(old))
        args.items[1] = hidden(&r->b, args.items[1]);
    ir_node *result = rewrite_copy_with(r, old, args);
    if (((hider *)r)->hides_results)
        rewrite_bind(r, old, hidden(&r->b, result));
    return true;
}

static void mark_deciding(hider *h, const ir_node *condition) {
    if (condition->type.kind != IR_BOOL || h->decides[condition->id])
        return;
    h->decides[condition->id] = true;
    for (uint32_t i = 0; i < condition->args.count; i++)
        mark_deciding(h, ir_arg(condition, i));
}

ir_function *pass_opaque(arena *memory, const ir_function *function, bool hides_results) {
    hider h = {{.visit = visit}, hides_results, ARENA_ARRAY(memory, bool, function->node_count)};
    IR_EACH_NESTED (node, &function->body)
        if (node->op == IR_IF || node->op == IR_BREAK_IF)
            mark_deciding(&h, ir_arg(node, 0));
    return rewrite_function(&h.r, memory, function);
}
