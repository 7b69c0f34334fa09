#include "passes/sums.h"

enum {
    MAX_DEPTH = 64,
    MAX_VISITS = 4 * SUM_MAX_TERMS
};

typedef struct collector {
    const bool *ends;
    weighted_sum *sum;
    uint32_t visits;
} collector;

static bool is_linear(const ir_node *node) {
    bool is_scaled = (node->op == IR_MUL || node->op == IR_SHL) && ir_arg(node, 1)->op == IR_CONST;
    return node->type.kind == IR_I32 &&
           (node->op == IR_ADD || node->op == IR_SUB || node->op == IR_NEG || is_scaled);
}

static void mark_ends(bool *ends, ir_list values) {
    for (uint32_t i = 0; i < values.count; i++)
        ends[values.items[i]->id] = true;
}

/* Adds ends, so that no sum has more terms than fit. */
static void cut_long_sums(arena *memory, const ir_function *function, bool *ends) {
    uint32_t *counts = ARENA_ARRAY(memory, uint32_t, function->node_count); /* of additions */
    IR_EACH_NESTED (node, &function->body) {
        if (!is_linear(node))
            continue;
        counts[node->id] = node->op == IR_ADD || node->op == IR_SUB;
        for (uint32_t i = 0; i < node->args.count; i++) {
            const uint32_t part = ir_arg(node, i)->id;
            ends[part] |= counts[node->id] + counts[part] >= SUM_MAX_TERMS;
            counts[node->id] += ends[part] ? 0 : counts[part];
        }
    }
}

const bool *sums_find_ends(arena *memory, const ir_function *function) {
    bool *ends = ARENA_ARRAY(memory, bool, function->node_count);
    IR_EACH_NESTED (node, &function->body) {
        if (!is_linear(node))
            mark_ends(ends, node->args);
        for (uint32_t i = 0; i < ir_block_count(node); i++)
            mark_ends(ends, node->blocks[i].yields);
    }
    cut_long_sums(memory, function, ends);
    return ends;
}

static bool collect(collector *c, ir_node *x, uint32_t factor, uint32_t depth) {
    if (c->sum->count == SUM_MAX_TERMS || depth > MAX_DEPTH || ++c->visits > MAX_VISITS)
        return false;
    if (!is_linear(x) || (depth && c->ends[x->id])) {
        c->sum->terms[c->sum->count++] = (sum_term){x, (int32_t)ir_sign_extend(IR_I32, factor)};
        return true;
    }
    ir_node *left = ir_arg(x, 0), *right = ir_arg(x, x->args.count - 1);
    switch (x->op) {
    case IR_NEG: return collect(c, left, -factor, depth + 1);
    case IR_MUL: return collect(c, left, factor * (uint32_t)right->bits, depth + 1);
    case IR_SHL: return collect(c, left, factor << right->bits, depth + 1);
    default:
        return collect(c, left, factor, depth + 1) &&
               collect(c, right, x->op == IR_SUB ? -factor : factor, depth + 1);
    }
}

bool sums_collect(const bool *ends, ir_node *node, weighted_sum *sum) {
    sum->count = 0;
    return is_linear(node) && ends[node->id] && collect(&(collector){ends, sum, 0}, node, 1, 0);
}
