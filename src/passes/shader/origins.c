#include "passes/shader/origins.h"
#include "passes/shader/shader.h"

static uint32_t set_words(const origins *o) {
    return o->objects.count / 64 + 1;
}

static uint32_t escaped_bit(const origins *o) {
    return o->objects.count;
}

static bool has(const origins *o, const ir_node *pointer, uint32_t bit) {
    const uint64_t *set = o->sets[pointer->id];
    return set && set[bit / 64] >> bit % 64 & 1;
}

static void add_bits(origins *o, const ir_node *pointer, uint32_t word, uint64_t bits) {
    uint64_t **set = &o->sets[pointer->id];
    if (!*set)
        *set = ARENA_ARRAY(o->memory, uint64_t, set_words(o));
    o->has_changed = o->has_changed || (bits & ~(*set)[word]);
    (*set)[word] |= bits;
}

static void add(origins *o, const ir_node *pointer, uint32_t bit) {
    add_bits(o, pointer, bit / 64, (uint64_t)1 << bit % 64);
}

static void flow(origins *o, const ir_node *from, const ir_node *to) {
    for (uint32_t i = 0; o->sets[from->id] && i < set_words(o); i++)
        add_bits(o, to, i, o->sets[from->id][i]);
}

static void flow_all(origins *o, ir_list from, ir_list to) {
    for (uint32_t i = 0; i < to.count; i++)
        flow(o, from.items[i], to.items[i]);
}

static uint32_t buffer_object(const origins *o, uint32_t own) {
    return o->has_addresses ? origins_fixed(o, ORIGIN_MEMORY) : own;
}

static uint32_t param_object(const origins *o, uint32_t index) {
    switch (o->signature->params[index].role) {
    case KERNEL_VALUE:
    case KERNEL_TEXTURE: return origins_fixed(o, ORIGIN_BLOCK);
    case KERNEL_LOCAL: return origins_fixed(o, ORIGIN_DYNAMIC_LOCAL);
    default: return buffer_object(o, index);
    }
}

uint32_t origins_of_root(const origins *o, const ir_node *root) {
    if (root->op == IR_PARAM)
        return param_object(o, root->part.index);
    if (root->op == IR_QUERY)
        return buffer_object(o, origins_fixed(o, root->query.what == IR_PRINTF_BUFFER
                                                     ? ORIGIN_PRINTF_BUFFER
                                                     : ORIGIN_STATUS_WORD));
    uint32_t object = origins_fixed(o, ORIGIN_FIXED_COUNT);
    while (o->objects.items[object].node != root)
        object++;
    return object;
}

static void list_objects(origins *o, const ir_function *function) {
    for (uint32_t i = 0; i < o->signature->param_count; i++) {
        bool has_texels = !o->has_addresses && o->signature->params[i].role == KERNEL_TEXTURE;
        VEC_PUSH(o->memory, &o->objects,
                 (origin){function->body.params.items[i], IR_GLOBAL, has_texels});
    }
    static const ir_space spaces[] = {IR_GLOBAL, IR_GLOBAL, IR_CONSTANT, IR_LOCAL, IR_GLOBAL};
    for (origin_fixed i = 0; i < ORIGIN_FIXED_COUNT; i++)
        VEC_PUSH(o->memory, &o->objects,
                 (origin){NULL, spaces[i], i == ORIGIN_MEMORY && o->has_addresses});
    IR_EACH (node, &function->body)
        if (node->op == IR_SLOT || node->op == IR_DATA)
            VEC_PUSH(o->memory, &o->objects,
                     (origin){node, node->op == IR_SLOT ? node->object.space : IR_CONSTANT, false});
}

/* The one pointer in a texture argument leads to its texels. */
static void visit_load(origins *o, const ir_node *load) {
    const ir_node *from = ir_arg(load, IR_POINTER);
    bool is_texture = from->op == IR_PARAM && !from->part.owner &&
                      o->signature->params[from->part.index].role == KERNEL_TEXTURE;
    for (uint32_t i = 0; i < load->results.count; i++)
        if (load->results.items[i]->type.kind == IR_PTR)
            add(o, load->results.items[i],
                is_texture ? buffer_object(o, from->part.index) : escaped_bit(o));
}

static void visit(origins *o, const ir_node *node) {
    for (uint32_t i = 0; i < ir_block_count(node); i++)
        flow_all(o, node->blocks[i].yields,
                 node->op == IR_LOOP ? node->blocks->params : node->results);
    switch (node->op) {
    case IR_LOOP: flow_all(o, node->args, node->blocks->params); break;
    case IR_BREAK_IF: flow_all(o, ir_list_from(node->args, 1), node->parent->owner->results); break;
    case IR_LOAD: visit_load(o, node); break;
    case IR_PTR_ADD:
    case IR_SELECT:
        for (uint32_t i = 0; i < node->args.count; i++)
            flow(o, ir_arg(node, i), node);
        break;
    case IR_SLOT:
    case IR_DATA:
    case IR_QUERY:
        if (node->type.kind == IR_PTR && !o->sets[node->id])
            add(o, node, origins_of_root(o, node));
        break;
    default:
        if (node->type.kind == IR_PTR)
            add(o, node, escaped_bit(o));
        break;
    }
}

static void mark_escapes(origins *o, ir_list values) {
    for (uint32_t i = 0; i < values.count; i++)
        for (uint32_t object = 0; o->sets[values.items[i]->id] && object < o->objects.count;
             object++)
            if (has(o, values.items[i], object))
                o->objects.items[object].escapes = true;
}

void origins_analyse(origins *o, const ir_function *function) {
    o->sets = ARENA_ARRAY(o->memory, uint64_t *, function->node_count);
    list_objects(o, function);
    for (uint32_t i = 0; i < function->body.params.count; i++)
        if (function->body.params.items[i]->type.kind == IR_PTR)
            add(o, function->body.params.items[i], param_object(o, i));
    do {
        o->has_changed = false;
        IR_EACH_NESTED (node, &function->body)
            visit(o, node);
    } while (o->has_changed);
    IR_EACH_NESTED (node, &function->body) {
        if (node->op == IR_BITCAST)
            mark_escapes(o, node->args);
        else if (node->op == IR_STORE || node->op == IR_ATOMIC)
            mark_escapes(o, ir_access_values(node));
    }
}

bool origins_is_unknown(const origins *o, const ir_node *pointer) {
    return !o->sets[pointer->id] || has(o, pointer, escaped_bit(o));
}

static bool may_touch(const origins *o, const ir_node *access, uint32_t object) {
    const origin *target = &o->objects.items[object];
    const ir_node *pointer = ir_arg(access, IR_POINTER);
    ir_space space = access->access.space;
    if (target->space == IR_CONSTANT && access->op != IR_LOAD)
        return false;
    bool suits = target->space == space || (target->space == IR_GLOBAL && space == IR_CONSTANT);

    return has(o, pointer, object) || (suits && target->escapes && origins_is_unknown(o, pointer));
}

uint32_t origins_next(const origins *o, const ir_node *access, uint32_t first) {
    while (first < o->objects.count && !may_touch(o, access, first))
        first++;
    return first;
}
