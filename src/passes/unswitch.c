/* An unrolled loop over channels often leaves a row of `if`s on one condition. With the rest of the
 * block in each arm of the first, they are one branch, and their accesses can be joined. */
#include "passes/passes.h"
#include "passes/rewrite.h"

enum {
    MAX_COPIED_COST = 400
};

typedef struct unswitcher {
    rewriter r;
    bool *is_split;   /* by `if` */
    bool *is_settled; /* by node: it follows such an `if`, which has copied it */
} unswitcher;

static bool can_copy(const ir_node *node) {
    for (uint32_t i = 0; i < ir_block_count(node); i++)
        IR_EACH (inner, &node->blocks[i])
            if (!can_copy(inner))
                return false;
    return ir_has_flag(node, IR_PURE) || node->op == IR_IF || node->op == IR_LOAD ||
           node->op == IR_STORE;
}

static bool is_worth_splitting(const ir_node *branch) {
    uint32_t cost = 0, repeats = 0;
    for (const ir_node *node = branch->next; node; node = node->next) {
        bool repeats_it = node->op == IR_IF && ir_arg(node, 0) == ir_arg(branch, 0);
        repeats += repeats_it;
        cost += ir_ops[node->op].cost;
        for (uint32_t i = 0; !repeats_it && i < ir_block_count(node); i++)
            cost += ir_block_cost(&node->blocks[i]);
        if (cost > MAX_COPIED_COST || !can_copy(node))
            return false;
    }
    return repeats && !branch->parent->yields.count;
}

static bool find_splits(unswitcher *u, const ir_block *block) {
    bool found = false;
    IR_EACH (node, block) {
        if (node->op == IR_IF && can_copy(node) && is_worth_splitting(node)) {
            u->is_split[node->id] = true;
            for (const ir_node *later = node->next; later; later = later->next)
                u->is_settled[later->id] = true;
            return true;
        }
        for (uint32_t i = 0; i < ir_block_count(node); i++)
            found = find_splits(u, &node->blocks[i]) || found;
    }
    return found;
}

static void copy_rest(rewriter *r, ir_node *branch, bool holds) {
    ir_node *condition = ir_arg(branch, 0), *value = rewrite_value(r, condition);
    r->map[condition->id] = ir_int(&r->b, IR_BOOL, holds);
    for (ir_node *node = branch; node; node = node->next) {
        r->b.place = node->place;
        rewrite_copy(r, node);
    }
    r->map[condition->id] = value;
}

static bool visit(rewriter *r, ir_node *old) {
    const unswitcher *u = (unswitcher *)r;
    if (!u->is_split[old->id])
        return u->is_settled[old->id];
    ir_begin_if(&r->b, rewrite_value(r, ir_arg(old, 0)));
    copy_rest(r, old, true);
    ir_else(&r->b, IR_NONE);
    copy_rest(r, old, false);
    ir_end_if(&r->b, IR_NONE);
    return true;
}

ir_function *pass_unswitch(arena *memory, const ir_function *function) {
    unswitcher u = {{.visit = visit},
                    ARENA_ARRAY(memory, bool, function->node_count),
                    ARENA_ARRAY(memory, bool, function->node_count)};
    return find_splits(&u, &function->body) ? rewrite_function(&u.r, memory, function) : NULL;
}
