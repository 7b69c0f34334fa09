/* Keeps a stream kernel's private and constant accesses inside the objects that they are for.
 *
 * Where an access names its object, the offset is clamped, unless its range shows that it fits. A
 * pointer that was chosen at run time, or came from memory or an integer, is compared with each
 * object that it could be for; if it is in none, a load gives zeros and a store is dropped. */
#include "passes/passes.h"
#include "passes/rewrite.h"

typedef struct confiner {
    rewriter r;
    const kernel_signature *signature;
    VEC(ir_node *) loose; /* objects whose address is put to other uses than an access */
    bool has_changed;
    bool *is_loose; /* by id */
} confiner;

/* Zero unless the pointer is the start of an object. */
static uint32_t object_bytes(const confiner *c, const ir_node *pointer) {
    if (pointer->op == IR_SLOT)
        return pointer->object.size_bytes;
    if (pointer->op == IR_DATA)
        return pointer->data->size_bytes;
    bool is_field = pointer->op == IR_PARAM && !pointer->part.owner &&
                    pointer->type.kind == IR_PTR &&
                    !kernel_is_stream(&c->signature->params[pointer->part.index]);
    return is_field ? c->signature->params[pointer->part.index].size_bytes : 0;
}

static uint32_t object_align(const confiner *c, const ir_node *object) {
    return object->op == IR_SLOT   ? object->object.align_bytes
           : object->op == IR_DATA ? object->data->align_bytes
                                   : c->signature->params[object->part.index].align_bytes;
}

static uint32_t value_bytes(const ir_node *access) {
    return ir_kind_bytes(ir_access_values(access).items[0]->type.kind);
}

/* The greatest offset at which the access fits; negative if there is none. */
static int64_t last_offset(const confiner *c, const ir_node *access, const ir_node *object) {
    return (int64_t)object_bytes(c, object) - ir_access_values(access).count * value_bytes(access);
}

/* The alignment that the access promises, as far as the object can keep that promise. */
static uint32_t kept_align(const confiner *c, const ir_node *access, const ir_node *object) {
    uint32_t own = object_align(c, object);
    return own < access->access.align_bytes ? own : access->access.align_bytes;
}

static ir_list zeros_for(ir_builder *b, const ir_node *access) {
    ir_list zeros = ir_list_new(b->memory, access->results.count);
    for (uint32_t i = 0; i < zeros.count; i++)
        zeros.items[i] = ir_const(b, access->results.items[i]->type, 0);
    return zeros;
}

/* `offset` is from 0 to last_offset(). Rounding it down keeps a GPU from faulting. */
static ir_list access_at(confiner *c, const ir_node *old, ir_node *object, ir_node *offset) {
    ir_builder *b = &c->r.b;
    ir_access access = old->access;
    access.displacement_bytes = 0;
    access.align_bytes = kept_align(c, old, object);
    if (offset->facts.trailing_zeros < (uint32_t)__builtin_ctz(access.align_bytes))
        offset = ir_binary_const(b, IR_AND, offset, -(int64_t)access.align_bytes);
    ir_list args = rewrite_values(&c->r, old->args);
    args.items[IR_POINTER] = rewrite_value(&c->r, object);
    args.items[IR_OFFSET] = offset;
    return ir_access_node(b, old->op, access, args, ir_access_values(old).items[0]->type,
                          old->results.count)
        ->results;
}

static ir_node *whole_offset(confiner *c, const ir_node *old) {
    ir_builder *b = &c->r.b;
    ir_node *offset = ir_resize(b, IR_I64, rewrite_value(&c->r, ir_arg(old, IR_OFFSET)), true);
    return ir_binary_const(b, IR_ADD, offset, old->access.displacement_bytes);
}

static ir_node *clamp(ir_builder *b, ir_node *x, int64_t last) {
    ir_node *low = ir_binary_const(b, IR_SMAX, x, 0);
    return ir_binary_const(b, IR_SMIN, low, last);
}

/* An index is clamped before it is scaled and widened, where that is cheaper and gives the same
 * member of the first or last element. */
static ir_node *clamp_offset(ir_builder *b, ir_node *offset, int64_t last) {
    ir_node *scaled = offset;
    int64_t member = 0;
    if (offset->op == IR_ADD && ir_arg(offset, 1)->op == IR_CONST) {
        scaled = ir_arg(offset, 0);
        member = ir_const_int(ir_arg(offset, 1));
    }
    bool is_scaled = scaled->op == IR_MUL && ir_arg(scaled, 1)->op == IR_CONST;
    int64_t step = is_scaled ? ir_const_int(ir_arg(scaled, 1)) : 1;
    if (step < 1 || member < 0 || member >= step || member > last)
        return clamp(b, offset, last);
    ir_node *index = is_scaled ? ir_arg(scaled, 0) : scaled;
    if (index->op == IR_SEXT && ir_arg(index, 0)->type.kind == IR_I32)
        index = ir_arg(index, 0);
    bool is_word = index->op == IR_ZEXT && ir_arg(index, 0)->type.kind == IR_I32;
    index = is_word ? ir_binary_const(b, IR_UMIN, ir_arg(index, 0), (last - member) / step)
                    : clamp(b, index, (last - member) / step);
    return ir_binary_const(
        b, IR_ADD, ir_binary_const(b, IR_MUL, ir_resize(b, IR_I64, index, true), step), member);
}

static bool confine_to_object(confiner *c, const ir_node *old, ir_node *object) {
    int64_t last = last_offset(c, old, object);
    ir_node *offset = whole_offset(c, old);
    uint32_t align = old->access.align_bytes;
    if (offset->facts.low >= 0 && offset->facts.high <= last &&
        kept_align(c, old, object) == align &&
        offset->facts.trailing_zeros >= (uint32_t)__builtin_ctz(align))
        return false;
    rewrite_bind_all(&c->r, old->results,
                     last < 0 ? zeros_for(&c->r.b, old)
                              : access_at(c, old, object, clamp_offset(&c->r.b, offset, last)));
    return true;
}

static bool could_be_for(const confiner *c, const ir_node *access, const ir_node *object) {
    ir_space space = object->op == IR_SLOT ? object->object.space : IR_CONSTANT;
    return space == access->access.space && last_offset(c, access, object) >= 0;
}

static void confine_to_any(confiner *c, const ir_node *old) {
    ir_builder *b = &c->r.b;
    ir_node *pointer = rewrite_value(&c->r, ir_arg(old, IR_POINTER));
    ir_node *address =
        ir_binary(b, IR_ADD, ir_convert(b, IR_BITCAST, IR_I64, pointer), whole_offset(c, old));
    ir_list values = zeros_for(b, old);
    for (uint32_t i = 0; i < c->loose.count; i++) {
        ir_node *object = c->loose.items[i];
        if (!could_be_for(c, old, object))
            continue;
        ir_node *start = ir_convert(b, IR_BITCAST, IR_I64, rewrite_value(&c->r, object));
        ir_node *offset = ir_binary(b, IR_SUB, address, start);
        int64_t last = last_offset(c, old, object);
        ir_begin_if(b, ir_binary_const(b, IR_ULE, offset, last));
        ir_else(b, access_at(c, old, object, ir_binary_const(b, IR_UMIN, offset, last)));
        values = ir_end_if(b, values);
    }
    rewrite_bind_all(&c->r, old->results, values);
}

static bool is_checked(const ir_node *node) {
    return ir_is_access(node) &&
           (node->access.space == IR_PRIVATE || node->access.space == IR_CONSTANT);
}

static bool visit(rewriter *r, ir_node *old) {
    confiner *c = (confiner *)r;
    if (!is_checked(old))
        return false;
    ir_node *pointer = ir_arg(old, IR_POINTER);
    bool is_named = object_bytes(c, pointer) && (pointer->op == IR_SLOT || old->op == IR_LOAD);
    if (is_named && !confine_to_object(c, old, pointer))
        return false;
    if (!is_named)
        confine_to_any(c, old);
    return c->has_changed = true;
}

static void note_loose(confiner *c, arena *memory, ir_list values) {
    for (uint32_t i = 0; i < values.count; i++) {
        ir_node *value = values.items[i];
        if (!object_bytes(c, value) || c->is_loose[value->id])
            continue;
        c->is_loose[value->id] = true;
        VEC_PUSH(memory, &c->loose, value);
    }
}

ir_function *pass_confine(arena *memory, const ir_function *function,
                          const kernel_signature *signature) {
    confiner c = {.r.visit = visit,
                  .signature = signature,
                  .is_loose = ARENA_ARRAY(memory, bool, function->node_count)};
    bool has_work = false;
    IR_EACH_NESTED (node, &function->body) {
        has_work |= is_checked(node);
        note_loose(&c, memory, ir_is_access(node) ? ir_list_from(node->args, 1) : node->args);
        for (uint32_t i = 0; i < ir_block_count(node); i++)
            note_loose(&c, memory, node->blocks[i].yields);
    }
    ir_function *confined = has_work ? rewrite_function(&c.r, memory, function) : NULL;
    return c.has_changed ? confined : NULL;
}
