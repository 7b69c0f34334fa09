/* Where every component of a vector gets the same treatment, as in `c[i] = a[i] + b[i]` on uchar8,
 * it does not matter which lane holds which. Then registers take memory as it lies, and nothing is
 * sorted into components and back. */
#include "passes/access.h"
#include "passes/cpu/cpu.h"
#include "passes/rewrite.h"
#include "passes/uniformity.h"

#include <string.h>

enum {
    MAX_DEPTH = 200
};

/* Values that are the components of one vector. */
typedef struct vector {
    ir_list components;
    bool is_even;  /* it can be computed without telling them apart */
    ir_list parts; /* new: its consecutive pieces in memory's order */
} vector;

typedef struct component_pass {
    rewriter r;
    arena *memory;
    const uniformity *shapes; /* null once the function has lanes */
    vector *vectors;          /* by the first component's id */
} component_pass;

static bool is_dense(const component_pass *p, const ir_node *access) {
    ir_list values = ir_access_values(access);
    int64_t stride =
        p->shapes ? uniformity_of_address(p->shapes, access).stride : access->access.stride_bytes;
    return access_is_plain(access) && values.count > 1 &&
           ir_is_const(ir_arg(access, IR_ENABLED), 1) &&
           stride == (int64_t)values.count * access_element_bytes(access);
}

static bool are_uniform(const component_pass *p, ir_list values) {
    bool is_so = true;
    for (uint32_t i = 0; i < values.count; i++) {
        const ir_node *x = values.items[i];
        is_so = is_so && (p->shapes ? uniformity_is_uniform(p->shapes, x)
                                    : x->op == IR_CONST || x->op == IR_SPLAT || x->type.lanes == 1);
    }
    return is_so;
}

static bool are_equal(ir_list a, ir_list b) {
    return a.count == b.count && memcmp(a.items, b.items, a.count * sizeof(ir_node *)) == 0;
}

static ir_list operands(const component_pass *p, ir_list values, uint32_t index) {
    ir_list list = ir_list_new(p->memory, values.count);
    for (uint32_t i = 0; i < values.count; i++)
        list.items[i] = ir_arg(values.items[i], index);
    return list;
}

static bool are_alike(ir_list values) {
    const ir_node *first = values.items[0];
    bool is_so = ir_ops[first->op].form != IR_FORM_SPECIAL || first->op == IR_SELECT;
    for (uint32_t i = 1; is_so && i < values.count; i++) {
        const ir_node *other = values.items[i];
        is_so = other->op == first->op && ir_same_type(other->type, first->type) &&
                ir_same_type(ir_arg(other, 0)->type, ir_arg(first, 0)->type);
    }
    return is_so;
}

static bool is_even(component_pass *p, ir_list values, uint32_t depth) {
    const ir_node *first = values.items[0];
    vector *known = &p->vectors[first->id];
    if (are_uniform(p, values))
        return true;
    if (known->components.count)
        return known->is_even && are_equal(known->components, values);
    known->components = values;
    if (first->op == IR_RESULT) {
        const ir_node *load = first->part.owner;
        return known->is_even =
                   load->op == IR_LOAD && is_dense(p, load) && are_equal(load->results, values);
    }
    bool is_so = depth && are_alike(values);
    for (uint32_t i = 0; is_so && i < first->args.count; i++)
        is_so = is_even(p, operands(p, values, i), depth - 1);
    return known->is_even = is_so;
}

static bool is_even_store(component_pass *p, const ir_node *node) {
    return node->op == IR_STORE && is_dense(p, node) &&
           is_even(p, ir_access_values(node), MAX_DEPTH);
}

bool cpu_stores_are_even(arena *memory, const ir_function *function, lane_id lane) {
    uniformity shapes = {.lane = lane};
    uniformity_begin(&shapes, memory, function);
    uniformity_analyse(&shapes, &function->body);
    component_pass p = {.memory = memory,
                        .shapes = &shapes,
                        .vectors = ARENA_ARRAY(memory, vector, function->node_count)};
    uint32_t even = 0, all = 0;
    IR_EACH_NESTED (node, &function->body) {
        all += node->op == IR_STORE;
        even += is_even_store(&p, node);
    }
    return all && even == all;
}

/* Uniform components, repeated along a part. */
static ir_node *pattern(component_pass *p, ir_list values, uint32_t part, uint32_t lanes) {
    ir_builder *b = &p->r.b;
    ir_node *ramp = ir_ramp(b, (ir_type){IR_I32, lanes}, part * lanes % values.count, 1);
    ir_node *component = ir_binary_const(b, IR_UREM, ramp, values.count);
    ir_node *whole = ir_splat(b, rewrite_value(&p->r, values.items[0]), lanes);
    for (uint32_t i = 1; i < values.count; i++)
        if (values.items[i] != values.items[0])
            whole = ir_ternary(b, IR_SELECT, ir_binary_const(b, IR_EQ, component, i),
                               ir_splat(b, rewrite_value(&p->r, values.items[i]), lanes), whole);
    return whole;
}

static ir_list parts_of(component_pass *p, ir_list values, uint32_t lanes) {
    vector *known = &p->vectors[values.items[0]->id];
    bool is_uniform = are_uniform(p, values);
    bool is_built = !is_uniform && known->parts.count;
    for (uint32_t i = 0; is_built && i < values.count; i++)
        is_built = ir_is_visible(&p->r.b, known->parts.items[i]);
    if (is_built)
        return known->parts;
    ir_node model = *values.items[0];
    ir_list parts = ir_list_new(p->memory, values.count), inputs[3] = {{0}};
    for (uint32_t k = 0; !is_uniform && k < model.args.count; k++)
        inputs[k] = parts_of(p, operands(p, values, k), lanes);
    for (uint32_t i = 0; i < parts.count; i++) {
        ir_node *args[3] = {0};
        for (uint32_t k = 0; k < COUNT_OF(inputs) && inputs[k].count; k++)
            args[k] = inputs[k].items[i];
        model.args.items = args;
        parts.items[i] = is_uniform ? pattern(p, values, i, lanes) : ir_emit(&p->r.b, &model);
    }
    return is_uniform ? parts : (known->parts = parts);
}

/* Stores the parts, or loads into them. */
static ir_list move_parts(component_pass *p, const ir_node *old, ir_list parts) {
    ir_type type = ir_access_values(old).items[0]->type;
    ir_list address = rewrite_values(&p->r, (ir_list){old->args.items, IR_FIRST_VALUE});
    ir_access access = old->access;
    access.stride_bytes = access_element_bytes(old);
    access.align_bytes = 1;
    for (uint32_t i = 0; i < parts.count; i++) {
        ir_list args = IR_LIST(address.items[IR_POINTER], address.items[IR_OFFSET],
                               address.items[IR_ENABLED], parts.items[i]);
        args.count -= old->op == IR_LOAD;
        ir_node *made = ir_access_node(&p->r.b, old->op, access, args, type, old->op == IR_LOAD);
        parts.items[i] = old->op == IR_LOAD ? made->results.items[0] : parts.items[i];
        access.displacement_bytes += access.stride_bytes * (int32_t)type.lanes;
    }
    return parts;
}

static bool visit(rewriter *r, ir_node *old) {
    component_pass *p = (component_pass *)r;
    if (old->op == IR_LOAD && p->vectors[old->results.items[0]->id].is_even)
        p->vectors[old->results.items[0]->id].parts =
            move_parts(p, old, ir_list_new(p->memory, old->results.count));
    if (!is_even_store(p, old))
        return false;
    ir_list values = ir_access_values(old);
    move_parts(p, old, parts_of(p, values, values.items[0]->type.lanes));
    return true;
}

ir_function *pass_components(arena *memory, const ir_function *function) {
    component_pass p = {.r.visit = visit,
                        .memory = memory,
                        .vectors = ARENA_ARRAY(memory, vector, function->node_count)};
    bool found = false;
    IR_EACH_NESTED (node, &function->body)
        found = is_even_store(&p, node) || found;
    return found ? rewrite_function(&p.r, memory, function) : NULL;
}
