/* Makes every item of a group reach every barrier. Where the way to a barrier is not provably the
 * same for all, the group votes, and items that would have gone elsewhere, or have returned, pass
 * through with their effects switched off. */
#include "passes/flatten.h"

static bool has_barrier(const ir_node *node) {
    for (uint32_t i = 0; i < ir_block_count(node); i++)
        if (ir_block_contains(&node->blocks[i], IR_BARRIER))
            return true;
    return node->op == IR_BARRIER;
}

static bool is_harmless(const ir_node *node) {
    return ir_has_flag(node, IR_PURE) || node->op == IR_BREAK_IF || node->op == IR_SLOT;
}

static void copy_if_enabled(flattener *f, ir_node *old) {
    rewriter *r = &f->r;
    ir_node *mask = f->mask;
    ir_list values = old->type.kind == IR_VOID ? old->results : (ir_list){&old, 1};
    ir_list zeros = ir_list_new(r->b.memory, values.count);
    for (uint32_t i = 0; i < values.count; i++)
        zeros.items[i] = ir_const(&r->b, values.items[i]->type, 0);
    ir_begin_if(&r->b, mask);
    f->mask = ir_int(&r->b, IR_BOOL, 1);
    rewrite_copy(r, old);
    f->mask = mask;
    ir_else(&r->b, rewrite_values(r, values));
    rewrite_bind_all(r, values, ir_end_if(&r->b, zeros));
}

/* Uniform values must stay so, as barriers may depend on them. A load with one is safe, because
 * some item is enabled; an `if` or a loop with one does not diverge, and is guarded inside. */
static bool has_uniform_value(const flattener *f, const ir_node *node) {
    for (uint32_t i = 0; i < node->results.count; i++)
        if (uniformity_is_uniform(&f->shapes, node->results.items[i]))
            return true;
    return false;
}

static bool visit(rewriter *r, ir_node *old) {
    flattener *f = (flattener *)r;
    if (has_barrier(old))
        return flatten_construct(f, old);
    if (ir_is_const(f->mask, 1) || is_harmless(old) || has_uniform_value(f, old))
        return false;
    copy_if_enabled(f, old);
    return true;
}

ir_function *pass_converge(arena *memory, const ir_function *function) {
    flattener f = {
        .r.visit = visit, .shapes.is_group_wide = true, .lanes = 1, .vote = IR_GROUP_ANY};
    uniformity_begin(&f.shapes, memory, function);
    uniformity_analyse(&f.shapes, &function->body);
    rewrite_begin(&f.r, memory, function);
    f.mask = ir_int(&f.r.b, IR_BOOL, 1);
    rewrite_block(&f.r, &function->body);
    return rewrite_end(&f.r, function);
}
