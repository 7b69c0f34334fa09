#include "passes/rewrite.h"

#include "passes/passes.h"

#include <string.h>

enum {
    MAX_SPECULATED_COST = 8
};

void rewrite_begin(rewriter *r, arena *memory, const ir_function *old) {
    r->b = ir_begin_function(memory, old->name);
    r->b.expected_nodes = old->node_count + old->node_count / 2;
    r->map = ARENA_ARRAY(memory, ir_node *, old->node_count);
    for (uint32_t i = 0; i < old->body.params.count; i++) {
        const ir_node *param = old->body.params.items[i];
        r->map[param->id] = ir_add_param(&r->b, param->type.kind, param->name);
    }
}

ir_function *rewrite_end(rewriter *r, const ir_function *old) {
    ir_function *function = ir_end_function(&r->b, rewrite_values(r, old->body.yields));
    pass_sweep(r->b.memory, function);
    return function;
}

ir_function *rewrite_function(rewriter *r, arena *memory, const ir_function *old) {
    rewrite_begin(r, memory, old);
    rewrite_block(r, &old->body);
    return rewrite_end(r, old);
}

ir_node *rewrite_value(rewriter *r, ir_node *old) {
    if (old->op == IR_CONST) {
        if (!r->map[old->id])
            r->map[old->id] = ir_const(&r->b, old->type, old->bits);
        return r->map[old->id];
    }
    return r->find ? r->find(r, old) : r->map[old->id];
}

ir_list rewrite_values(rewriter *r, ir_list old) {
    ir_list values = ir_list_new(r->b.memory, old.count);
    for (uint32_t i = 0; i < old.count; i++)
        values.items[i] = rewrite_value(r, old.items[i]);
    return values;
}

static ir_node *rewrite_value_into(rewriter *r, ir_node *old, const ir_node *target) {
    ir_node *value = rewrite_value(r, old);
    return r->lanes_of ? ir_splat(&r->b, value, r->lanes_of(r, target)) : value;
}

ir_list rewrite_values_into(rewriter *r, ir_list old, ir_list targets) {
    ir_list values = ir_list_new(r->b.memory, old.count);
    for (uint32_t i = 0; i < old.count; i++)
        values.items[i] = rewrite_value_into(r, old.items[i], targets.items[i]);
    return values;
}

void rewrite_bind(rewriter *r, const ir_node *old, ir_node *value) {
    r->map[old->id] = value;
    ir_name(value, old->name);
}

void rewrite_bind_all(rewriter *r, ir_list old, ir_list values) {
    for (uint32_t i = 0; i < old.count; i++)
        rewrite_bind(r, old.items[i], values.items[i]);
}

void rewrite_node(rewriter *r, ir_node *old) {
    r->b.place = old->place;
    if (!r->visit || !r->visit(r, old))
        rewrite_copy(r, old);
}

void rewrite_block(rewriter *r, const ir_block *old) {
    IR_EACH (node, old)
        rewrite_node(r, node);
}

ir_node *rewrite_copy_with(rewriter *r, const ir_node *old, ir_list args) {
    ir_node model = *old;
    model.args = args;
    ir_node *copy = ir_emit(&r->b, &model);
    rewrite_bind(r, old, copy);
    rewrite_bind_all(r, old->results, copy->results);
    return copy;
}

static bool is_cheap_and_pure(const ir_block *block) {
    uint32_t cost = 0;
    IR_EACH_NESTED (node, block) {
        cost += ir_ops[node->op].cost;
        if (cost > MAX_SPECULATED_COST || !(ir_has_flag(node, IR_PURE) || node->op == IR_IF))
            return false;
    }
    return true;
}

static ir_list rewrite_arm(rewriter *r, const ir_node *old, bool is_else) {
    rewrite_block(r, &old->blocks[is_else]);
    return rewrite_values_into(r, old->blocks[is_else].yields, old->results);
}

static ir_list copy_if(rewriter *r, const ir_node *old) {
    ir_node *condition = rewrite_value(r, ir_arg(old, 0));
    if (condition->op == IR_CONST)
        return rewrite_arm(r, old, !condition->bits);
    if (is_cheap_and_pure(&old->blocks[0]) && is_cheap_and_pure(&old->blocks[1])) {
        ir_list values = rewrite_arm(r, old, false);
        ir_list others = rewrite_arm(r, old, true);
        for (uint32_t i = 0; i < values.count; i++)
            values.items[i] =
                ir_ternary(&r->b, IR_SELECT, condition, values.items[i], others.items[i]);
        return values;
    }
    bool flips = !old->blocks[0].first && old->blocks[1].first;
    ir_begin_if(&r->b, flips ? ir_unary(&r->b, IR_NOT, condition) : condition);
    ir_else(&r->b, rewrite_arm(r, old, flips));
    return ir_end_if(&r->b, rewrite_arm(r, old, !flips));
}

bool rewrite_is_invariant(const ir_node *loop, uint32_t param) {
    const ir_node *next = loop->blocks->yields.items[param];
    return next == loop->blocks->params.items[param] || next == ir_arg(loop, param);
}

static ir_list changing_values(rewriter *r, const ir_node *loop, ir_list old) {
    ir_list values = ir_list_new(r->b.memory, old.count);
    values.count = 0;
    for (uint32_t i = 0; i < old.count; i++)
        if (!rewrite_is_invariant(loop, i))
            values.items[values.count++] =
                rewrite_value_into(r, old.items[i], loop->blocks->params.items[i]);
    return values;
}

/* A result that every break gives the same outer value needs no place in the loop. */
static void bind_loop_results(rewriter *r, const ir_node *old, const ir_node *loop) {
    for (uint32_t i = 0; i < old->results.count; i++) {
        ir_node *only = NULL;
        IR_EACH (node, loop->blocks)
            if (node->op == IR_BREAK_IF)
                only = !only || only == ir_arg(node, i + 1) ? ir_arg(node, i + 1)
                                                            : loop->results.items[i];
        rewrite_bind(r, old->results.items[i],
                     only && ir_is_visible(&r->b, only) ? only : loop->results.items[i]);
    }
}

void rewrite_bind_param(rewriter *r, const ir_node *loop, uint32_t index, ir_node *param) {
    const ir_node *old = loop->blocks->params.items[index],
                  *next = loop->blocks->yields.items[index];
    param->facts = old->facts;
    if (next->op == IR_ADD && ir_is_int(next->type.kind) && ir_arg(next, 0) == old) {
        uint32_t first = ir_arg(loop, index)->facts.trailing_zeros,
                 step = ir_arg(next, 1)->facts.trailing_zeros;
        param->facts.trailing_zeros = first < step ? first : step;
    }
    rewrite_bind(r, old, param);
}

void rewrite_bind_params(rewriter *r, const ir_node *loop, ir_list params) {
    for (uint32_t i = 0; i < params.count; i++)
        rewrite_bind_param(r, loop, i, params.items[i]);
}

static void copy_loop(rewriter *r, const ir_node *old) {
    const ir_block *body = old->blocks;
    for (uint32_t i = 0; i < body->params.count; i++)
        if (rewrite_is_invariant(old, i))
            rewrite_bind(r, body->params.items[i],
                         rewrite_value_into(r, ir_arg(old, i), body->params.items[i]));
    ir_node *loop = ir_begin_loop(&r->b, changing_values(r, old, old->args));
    loop->unroll = old->unroll;
    for (uint32_t i = 0, kept = 0; i < body->params.count; i++) {
        if (rewrite_is_invariant(old, i))
            continue;
        rewrite_bind_param(r, old, i, loop->blocks->params.items[kept++]);
    }
    rewrite_block(r, body);
    ir_end_loop(&r->b, changing_values(r, old, body->yields));
    bind_loop_results(r, old, loop);
}

static void copy_load(rewriter *r, const ir_node *old) {
    const ir_node *load = rewrite_copy_with(r, old, rewrite_values(r, old->args));
    const ir_node *pointer = ir_arg(load, IR_POINTER);
    ir_type type = load->results.items[0]->type;
    uint64_t bytes = ir_kind_bytes(type.kind),
             at = (uint32_t)load->access.displacement_bytes * (load->access.is_indexed ? bytes : 1);
    if (pointer->op != IR_DATA || !ir_is_const(ir_arg(load, IR_OFFSET), 0) || type.lanes > 1 ||
        at + bytes * load->results.count > pointer->data->size_bytes)
        return;
    for (uint32_t i = 0; i < load->results.count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, pointer->data->bytes + at + i * bytes, bytes);
        rewrite_bind(r, old->results.items[i], ir_const(&r->b, type, bits));
    }
}

void rewrite_copy(rewriter *r, ir_node *old) {
    switch (old->op) {
    case IR_IF: rewrite_bind_all(r, old->results, copy_if(r, old)); break;
    case IR_LOOP: copy_loop(r, old); break;
    case IR_LOAD: copy_load(r, old); break;
    case IR_BREAK_IF:
        ir_break_if(
            &r->b, rewrite_value(r, ir_arg(old, 0)),
            rewrite_values_into(r, ir_list_from(old->args, 1), old->parent->owner->results));
        break;
    case IR_ITEMS:
        ir_begin_items(&r->b);
        rewrite_block(r, old->blocks);
        ir_end_items(&r->b);
        break;
    default: rewrite_copy_with(r, old, rewrite_values(r, old->args)); break;
    }
}

ir_function *pass_fold(arena *memory, const ir_function *function) {
    return rewrite_function(&(rewriter){0}, memory, function);
}
