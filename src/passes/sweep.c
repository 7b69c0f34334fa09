/* Dead code removal. Marks from the effects outwards, so dead cycles through loops go too. A loop
 * with no effect is taken to end. */
#include "passes/passes.h"

typedef struct sweeper {
    arena *memory;
    bool *is_live;
    VEC(ir_node *) work;
} sweeper;

static void mark(sweeper *s, ir_node *node) {
    if (node && !s->is_live[node->id]) {
        s->is_live[node->id] = true;
        VEC_PUSH(s->memory, &s->work, node);
    }
}

static void mark_sources(sweeper *s, const ir_node *part) {
    ir_node *owner = part->part.owner;
    uint32_t index = part->part.index;
    mark(s, owner);
    if (!owner || !owner->blocks)
        return;
    if (part->op == IR_PARAM)
        mark(s, ir_arg(owner, index));
    if (part->op == IR_PARAM || owner->op == IR_IF) {
        for (uint32_t i = 0; i < ir_block_count(owner); i++)
            mark(s, owner->blocks[i].yields.items[index]);
        return;
    }
    IR_EACH (node, owner->blocks)
        if (node->op == IR_BREAK_IF)
            mark(s, ir_arg(node, index + 1));
}

static void propagate(sweeper *s, const ir_node *node) {
    if (node->op == IR_PARAM || node->op == IR_RESULT) {
        mark_sources(s, node);
        return;
    }
    if (node->parent)
        mark(s, node->parent->owner);
    if (node->op == IR_LOOP) {
        IR_EACH (inner, node->blocks)
            if (inner->op == IR_BREAK_IF)
                mark(s, inner);
        return;
    }
    for (uint32_t i = 0; i < (node->op == IR_BREAK_IF ? 1 : node->args.count); i++)
        mark(s, ir_arg(node, i));
}

/* Keeps the values, from `first` on, whose parameter or result in `parts` is live. */
static void filter(const sweeper *s, ir_list *values, uint32_t first, ir_list parts) {
    values->count = first;
    for (uint32_t i = 0; i < parts.count; i++)
        if (s->is_live[parts.items[i]->id])
            values->items[values->count++] = values->items[first + i];
}

static void filter_parts(const sweeper *s, ir_list *parts) {
    filter(s, parts, 0, *parts);
    for (uint32_t i = 0; i < parts->count; i++)
        parts->items[i]->part.index = i;
}

static void sweep_block(const sweeper *s, ir_block *block);

static void sweep_construct(const sweeper *s, ir_node *node) {
    for (uint32_t i = 0; i < ir_block_count(node); i++) {
        ir_block *block = &node->blocks[i];
        sweep_block(s, block);
        filter(s, &block->yields, 0, node->op == IR_IF ? node->results : block->params);
    }
    if (node->op == IR_LOOP) {
        filter(s, &node->args, 0, node->blocks->params);
        filter_parts(s, &node->blocks->params);
    }
    filter_parts(s, &node->results);
}

static void sweep_block(const sweeper *s, ir_block *block) {
    IR_EACH (node, block) {
        if (!s->is_live[node->id]) {
            *(node->previous ? &node->previous->next : &block->first) = node->next;
            *(node->next ? &node->next->previous : &block->last) = node->previous;
        } else if (node->blocks) {
            sweep_construct(s, node);
        } else if (node->op == IR_BREAK_IF) {
            filter(s, &node->args, 1, block->owner->results);
        }
    }
}

static bool has_effect(const ir_node *node) {
    if (ir_is_access(node) && ir_is_const(ir_arg(node, IR_ENABLED), 0))
        return false;
    return ir_has_flag(node, IR_WRITES) || (node->op == IR_LOAD && node->access.is_volatile);
}

void pass_sweep(arena *memory, ir_function *function) {
    sweeper s = {.memory = memory, .is_live = ARENA_ARRAY(memory, bool, function->node_count)};
    for (uint32_t i = 0; i < function->body.yields.count; i++)
        mark(&s, function->body.yields.items[i]);
    VEC(ir_node *) slot_stores = {0}; /* each matters only if something else uses its slot */
    IR_EACH_NESTED (node, &function->body) {
        if (has_effect(node) && node->op == IR_STORE && ir_arg(node, IR_POINTER)->op == IR_SLOT)
            VEC_PUSH(memory, &slot_stores, node);
        else if (has_effect(node))
            mark(&s, node);
    }
    while (s.work.count) {
        while (s.work.count)
            propagate(&s, s.work.items[--s.work.count]);
        for (uint32_t i = slot_stores.count; i-- > 0;)
            if (s.is_live[ir_arg(slot_stores.items[i], IR_POINTER)->id]) {
                mark(&s, slot_stores.items[i]);
                slot_stores.items[i] = slot_stores.items[--slot_stores.count];
            }
    }
    sweep_block(&s, &function->body);
}
