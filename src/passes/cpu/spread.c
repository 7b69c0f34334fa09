/* Gives each work-item its own copy of the private slots. A slot that one region uses once needs a
 * copy for each lane; any other, one for each item of the group. Where all accesses have one size
 * the copies are interleaved, so that the same element of neighbouring items is contiguous. */
#include "passes/cpu/cpu.h"
#include "passes/rewrite.h"

/* Padding gives disabled lanes a copy, and keeps rows of 2^n items out of the same cache sets. */
enum {
    PADDING_ITEMS = 16,
    MAX_SPREAD_BYTES = 1 << 30
};

typedef struct usage {
    const ir_node *region;
    bool spans_regions;
    bool is_irregular;
    uint32_t element_bytes;
} usage;

typedef struct spreader {
    rewriter r;
    const cpu_layout *layout;
    usage *usages; /* by slot */
} spreader;

static bool is_private_slot(const ir_node *node) {
    return node->op == IR_SLOT && node->object.space == IR_PRIVATE;
}

static void note_use(spreader *s, const ir_node *slot, const ir_node *region,
                     uint32_t element_bytes) {
    usage *u = &s->usages[slot->id];
    u->spans_regions = u->spans_regions || (u->region && u->region != region) || region->depth > 0;
    u->is_irregular = u->is_irregular || !element_bytes ||
                      (u->element_bytes && u->element_bytes != element_bytes);
    u->region = region;
    u->element_bytes = element_bytes;
}

static void note_escapes(spreader *s, ir_list values, const ir_node *region) {
    for (uint32_t i = 0; i < values.count; i++)
        if (is_private_slot(values.items[i])) {
            note_use(s, values.items[i], region, 0);
            s->usages[values.items[i]->id].spans_regions = true;
        }
}

static void survey_region(spreader *s, const ir_node *region) {
    IR_EACH_NESTED (node, region->blocks) {
        bool is_direct = ir_is_access(node) && is_private_slot(ir_arg(node, IR_POINTER));
        if (is_direct) {
            uint32_t bytes = ir_kind_bytes(ir_access_values(node).items[0]->type.kind);
            note_use(s, ir_arg(node, IR_POINTER), region,
                     node->access.align_bytes >= bytes && node->op != IR_ATOMIC ? bytes : 0);
        }
        if (node->args.count)
            note_escapes(s, ir_list_from(node->args, is_direct), region);
        for (uint32_t i = 0; i < ir_block_count(node); i++)
            note_escapes(s, node->blocks[i].yields, region);
    }
}

static bool is_per_item(const spreader *s, const ir_node *slot) {
    return s->layout->ids.has_groups && s->usages[slot->id].spans_regions;
}

static uint32_t copy_count(const spreader *s, const ir_node *slot) {
    const id_rules *ids = &s->layout->ids;
    uint32_t items = ids->local_size[0] * ids->local_size[1] * ids->local_size[2];
    return is_per_item(s, slot)
               ? (items ? items : ids->max_group_items) +
                     (s->layout->lanes > PADDING_ITEMS ? s->layout->lanes : PADDING_ITEMS)
               : s->layout->lanes;
}

static uint32_t copy_bytes(const ir_node *slot) {
    uint32_t align = slot->object.align_bytes;
    return (slot->object.size_bytes + align - 1) / align * align;
}

static ir_node *copy_offset(spreader *s, const ir_node *slot, uint32_t stride_bytes) {
    ir_node model = {.op = IR_QUERY,
                     .type = ir_scalar(IR_I32),
                     .query = {IR_LANE, is_per_item(s, slot)},
                     .facts = {0, s->layout->ids.max_group_items + MAX_LANES, 0}};
    return ir_binary_const(
        &s->r.b, IR_MUL, ir_resize(&s->r.b, IR_I64, ir_emit(&s->r.b, &model), false), stride_bytes);
}

static ir_node *find(rewriter *r, ir_node *old) {
    if (!is_private_slot(old))
        return r->map[old->id];
    return ir_binary(&r->b, IR_PTR_ADD, r->map[old->id],
                     copy_offset((spreader *)r, old, copy_bytes(old)));
}

static void spread_slot(spreader *s, const ir_node *old) {
    ir_object object = old->object;
    if (__builtin_mul_overflow(copy_bytes(old), copy_count(s, old), &object.size_bytes) ||
        object.size_bytes > MAX_SPREAD_BYTES)
        source_fail(s->r.b.memory, old->place ? *old->place : (source_place){0},
                    RN_ERROR_UNSUPPORTED,
                    "%u copies of the private object '%s' pass the limit of %d MiB",
                    copy_count(s, old), old->name ? old->name : "", MAX_SPREAD_BYTES >> 20);
    rewrite_bind(&s->r, old, ir_slot(&s->r.b, object, old->name));
}

static void interleave_access(spreader *s, const ir_node *old) {
    rewriter *r = &s->r;
    ir_builder *b = &r->b;
    const ir_node *slot = ir_arg(old, IR_POINTER);
    uint32_t bytes = s->usages[slot->id].element_bytes;
    ir_access access = {.space = IR_PRIVATE, .align_bytes = bytes, .is_interleaved = true};
    ir_list values = ir_access_values(old);
    for (uint32_t i = 0; i < values.count; i++) {
        ir_node *offset = ir_binary_const(b, IR_ADD, rewrite_value(r, ir_arg(old, IR_OFFSET)),
                                          old->access.displacement_bytes + (int64_t)i * bytes);
        offset = ir_binary(b, IR_ADD, ir_binary_const(b, IR_MUL, offset, copy_count(s, slot)),
                           copy_offset(s, slot, bytes));
        ir_node *pointer = ir_binary(b, IR_PTR_ADD, r->map[slot->id], offset);
        if (old->op == IR_LOAD)
            rewrite_bind(r, values.items[i],
                         ir_load(b, access, pointer, values.items[i]->type.kind, 1).items[0]);
        else
            ir_store(b, access, pointer, IR_LIST(rewrite_value(r, values.items[i])));
    }
}

static bool visit(rewriter *r, ir_node *old) {
    spreader *s = (spreader *)r;
    if (is_private_slot(old))
        spread_slot(s, old);
    else if (ir_is_access(old) && is_private_slot(ir_arg(old, IR_POINTER)) &&
             !s->usages[ir_arg(old, IR_POINTER)->id].is_irregular)
        interleave_access(s, old);
    else
        return false;
    return true;
}

ir_function *pass_spread(arena *memory, const ir_function *function, const cpu_layout *layout) {
    spreader s = {.r = {.visit = visit, .find = find},
                  .layout = layout,
                  .usages = ARENA_ARRAY(memory, usage, function->node_count)};
    IR_EACH_NESTED (node, &function->body)
        if (node->op == IR_ITEMS)
            survey_region(&s, node);
    return rewrite_function(&s.r, memory, function);
}
