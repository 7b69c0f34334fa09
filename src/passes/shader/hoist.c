/* Moves loads of unchanging memory out of a loop's test, as in `k < starts[row + 1]`. A shader
 * compiler leaves them there, and then can neither count the loop nor unroll it. */
#include "passes/rewrite.h"
#include "passes/shader/shader.h"

typedef struct hoister {
    rewriter r;
    bool *is_hoisted; /* by id */
} hoister;

static bool can_hoist(const hoister *h, const ir_node *node) {
    for (uint32_t i = 0; i < node->args.count; i++)
        if (ir_arg(node, i)->depth >= node->depth && !h->is_hoisted[ir_arg(node, i)->id])
            return false;
    return ir_has_flag(node, IR_PURE) ||
           (node->op == IR_LOAD && node->access.space == IR_CONSTANT && !node->access.is_volatile);
}

/* What precedes the first break runs at least once. */
static void hoist_from(hoister *h, const ir_block *body) {
    for (ir_node *node = body->first; node && node->op != IR_BREAK_IF; node = node->next) {
        if (!can_hoist(h, node))
            continue;
        rewrite_node(&h->r, node);
        h->is_hoisted[node->id] = true;
        for (uint32_t i = 0; i < node->results.count; i++)
            h->is_hoisted[node->results.items[i]->id] = true;
    }
}

static bool visit(rewriter *r, ir_node *old) {
    hoister *h = (hoister *)r;
    if (old->op == IR_LOOP)
        hoist_from(h, old->blocks);
    return h->is_hoisted[old->id];
}

ir_function *pass_hoist(arena *memory, const ir_function *function) {
    hoister h = {.r.visit = visit, .is_hoisted = ARENA_ARRAY(memory, bool, function->node_count)};
    return rewrite_function(&h.r, memory, function);
}
