/* Moves loads of unchanging memory out of a loop's test, as in `k < starts[row + 1]`. With
 * them there, the loop can be neither counted nor unrolled. */
#include "passes/gpu/gpu.h"
#include "passes/rewrite.h"

typedef struct hoister {
    rewriter r;
    const ir_function *function;
    bool is_disjoint;
    bool *is_hoisted; /* by id */
} hoister;

bool gpu_loads_unchanging(const ir_function *function, const ir_node *node, bool is_disjoint) {
    if (node->op != IR_LOAD || node->access.is_volatile)
        return false;
    const ir_node *pointer = ir_arg(node, IR_POINTER);
    return node->access.space == IR_CONSTANT ||
           (node->access.space == IR_GLOBAL && is_disjoint && pointer->op == IR_PARAM &&
            !pointer->part.owner && ir_is_read_only(function, pointer));
}

static bool can_hoist(const hoister *h, const ir_node *node) {
    for (uint32_t i = 0; i < node->args.count; i++)
        if (ir_arg(node, i)->depth >= node->depth && !h->is_hoisted[ir_arg(node, i)->id])
            return false;
    return ir_has_flag(node, IR_PURE) || gpu_loads_unchanging(h->function, node, h->is_disjoint);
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

ir_function *pass_hoist(arena *memory, const ir_function *function, bool is_disjoint) {
    hoister h = {
        {.visit = visit}, function, is_disjoint, ARENA_ARRAY(memory, bool, function->node_count)};
    return rewrite_function(&h.r, memory, function);
}
