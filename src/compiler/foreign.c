/* Finds accesses through addresses that come from outside the kernel: out of a buffer or a struct
 * argument, or made of a plain number. A target without device addresses cannot follow those. An
 * address of the kernel's own may pass through integers and through private and local memory. */
#include "compiler/unit.h"

enum {
    OWN = 1, /* may hold one of the kernel's own addresses */
    FOREIGN = 2
};

typedef struct tracer {
    uint8_t *marks; /* by id */
    uint8_t stored; /* in private or local memory */
    bool has_changed;
} tracer;

static void mark(tracer *t, uint8_t *marks, uint32_t added) {
    t->has_changed = t->has_changed || (added & ~(uint32_t)*marks);
    *marks = (uint8_t)(*marks | added);
}

static void flow(tracer *t, ir_list from, ir_list to) {
    for (uint32_t i = 0; i < to.count; i++)
        mark(t, &t->marks[to.items[i]->id], t->marks[from.items[i]->id]);
}

static void trace_access(tracer *t, const ir_node *access) {
    bool is_inside = access->access.space == IR_PRIVATE || access->access.space == IR_LOCAL;
    uint32_t held = is_inside ? t->stored : access->access.is_texture_field ? OWN : 0;
    ir_list values = ir_access_values(access);
    for (uint32_t i = 0; i < values.count; i++) {
        uint8_t *marks = &t->marks[values.items[i]->id];
        if (access->op == IR_LOAD)
            mark(t, marks, held);
        else if (is_inside)
            mark(t, &t->stored, *marks);
    }
    mark(t, &t->marks[access->id], held);
}

static void trace(tracer *t, const ir_node *node) {
    for (uint32_t i = 0; i < ir_block_count(node); i++)
        flow(t, node->blocks[i].yields, node->op == IR_LOOP ? node->blocks->params : node->results);
    if (node->op == IR_LOOP)
        flow(t, node->args, node->blocks->params);
    else if (node->op == IR_BREAK_IF)
        flow(t, ir_list_from(node->args, 1), node->parent->owner->results);
    else if (ir_is_access(node))
        trace_access(t, node);
    else if (node->type.kind == IR_PTR && !node->args.count)
        mark(t, &t->marks[node->id], OWN);
    else if (node->type.kind != IR_BOOL)
        for (uint32_t i = 0; i < (node->op == IR_PTR_ADD ? 1 : node->args.count); i++)
            mark(t, &t->marks[node->id], t->marks[ir_arg(node, i)->id]);
}

static void trace_all(tracer *t, const ir_function *function) {
    do {
        t->has_changed = false;
        IR_EACH_NESTED (node, &function->body)
            trace(t, node);
    } while (t->has_changed);
}

static void mark_if_foreign(tracer *t, const ir_node *value) {
    if (value->type.kind == IR_PTR && !t->marks[value->id])
        t->marks[value->id] = FOREIGN;
}

bool *foreign_pointers(arena *memory, const ir_function *function) {
    tracer t = {.marks = ARENA_ARRAY(memory, uint8_t, function->node_count)};
    for (uint32_t i = 0; i < function->body.params.count; i++)
        if (function->body.params.items[i]->type.kind == IR_PTR)
            t.marks[function->body.params.items[i]->id] = OWN;
    trace_all(&t, function);
    IR_EACH_NESTED (node, &function->body) {
        if (node->op == IR_BITCAST)
            mark_if_foreign(&t, node);
        for (uint32_t i = 0; node->op == IR_LOAD && i < node->results.count; i++)
            mark_if_foreign(&t, node->results.items[i]);
    }
    trace_all(&t, function);
    bool *is_foreign = ARENA_ARRAY(memory, bool, function->node_count);
    for (uint32_t i = 0; i < function->node_count; i++)
        is_foreign[i] = t.marks[i] & FOREIGN;
    return is_foreign;
}
