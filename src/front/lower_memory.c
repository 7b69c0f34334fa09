/* Locations: making them, narrowing them to parts, and loading, storing and copying through them.
 */
#include "front/lower.h"

enum {
    /* Larger objects are copied by a loop. Smaller ones go part by part, at constant offsets, so
     * that a pass can keep them in registers. */
    MAX_UNROLLED_COPY_BYTES = 512
};

ir_kind lower_kind(const type *t) {
    switch (t->kind) {
    case TYPE_NUMBER: return scalars[t->scalar].kind;
    case TYPE_SAMPLER:
    case TYPE_EVENT: return IR_I32;
    default: return IR_PTR;
    }
}

uint32_t lower_count(const type *t) {
    return t->kind == TYPE_NUMBER ? t->count : t->kind != TYPE_VOID;
}

location location_at(const type *t, ir_node *pointer, ir_space space) {
    return (location){.type = t,
                      .pointer = pointer,
                      .access = {.space = space,
                                 .align_bytes = type_align(t),
                                 .is_volatile = space != IR_PRIVATE && space != IR_CONSTANT &&
                                                (t->qualifiers & QUALIFIER_VOLATILE)}};
}

location location_pointed(const type *pointer_type, ir_node *pointer) {
    return location_at(pointer_type->base, pointer, type_space(pointer_type->base));
}

static location new_slot(lowering *l, const type *t, ir_space space, const char *name) {
    ir_object object = {space, type_size(t) ? type_size(t) : 1, type_align(t)};
    return location_at(t, ir_slot(l->b, object, name), space);
}

location location_in_slot(lowering *l, const type *t, const char *name) {
    return new_slot(l, t, IR_PRIVATE, name);
}

location location_in_local_slot(lowering *l, const type *t, const char *name) {
    return new_slot(l, t, IR_LOCAL, name);
}

location location_in_vars(lowering *l, const type *t, const char *name) {
    location result = {.type = t, .vars = ir_list_new(l->memory, lower_count(t))};
    result.holds_values = l->interpreter != NULL;
    for (uint32_t i = 0; i < result.vars.count; i++)
        result.vars.items[i] = result.holds_values ? ir_int(l->b, lower_kind(t), 0)
                                                   : ir_var(l->b, ir_scalar(lower_kind(t)), name);
    return result;
}

/* A part at some multiple of `step_bytes` from the whole's start. */
static location inner(const location *whole, const type *t, ir_node *pointer, uint32_t step_bytes) {
    location part = location_at(t, pointer, whole->access.space);
    uint32_t both = whole->access.align_bytes | step_bytes;
    part.access.align_bytes = both & (0 - both);
    part.access.is_volatile |= whole->access.is_volatile;
    part.is_in_stream = whole->is_in_stream;
    return part;
}

location location_part(lowering *l, const location *whole, const type *t, uint32_t offset_bytes) {
    ir_node *pointer = offset_bytes
                           ? ir_binary_const(l->b, IR_PTR_ADD, whole->pointer, offset_bytes)
                           : whole->pointer;
    return inner(whole, t, pointer, offset_bytes);
}

location location_element(lowering *l, const location *whole, const type *t, ir_node *index) {
    return inner(whole, t, lower_step(l, whole->pointer, index, type_size(t)), type_size(t));
}

static uint32_t component(const location *at, uint32_t i) {
    return at->is_swizzled ? at->components[i] : i;
}

static ir_kind memory_kind(const type *t) {
    return lower_kind(t) == IR_BOOL ? IR_I8 : lower_kind(t);
}

static location from_component(lowering *l, const location *at, uint32_t first) {
    return location_part(l, at, at->type, first * ir_kind_bytes(memory_kind(at->type)));
}

/* One access, over the components from the first that is wanted to the last. */
static ir_list load_span(lowering *l, const location *from, uint32_t *first) {
    uint32_t end = 0;
    *first = MAX_COMPONENTS;
    for (uint32_t i = 0; i < lower_count(from->type); i++) {
        uint32_t c = component(from, i);
        *first = c < *first ? c : *first;
        end = c != NO_COMPONENT && c >= end ? c + 1 : end;
    }
    if (!end)
        return IR_NONE;
    location start = from_component(l, from, *first);
    return ir_load(l->b, start.access, start.pointer, memory_kind(from->type), end - *first);
}

ir_list location_load(lowering *l, const location *from) {
    ir_list values = ir_list_new(l->memory, lower_count(from->type));
    uint32_t first = 0;
    ir_list span = from->pointer ? load_span(l, from, &first) : IR_NONE;
    for (uint32_t i = 0; i < values.count; i++) {
        uint32_t c = component(from, i);
        if (c == NO_COMPONENT || (from->pointer && !span.items))
            values.items[i] = ir_int(l->b, lower_kind(from->type), 0);
        else if (!from->pointer)
            values.items[i] =
                from->holds_values ? from->vars.items[c] : ir_get(l->b, from->vars.items[c]);
        else if (lower_kind(from->type) == IR_BOOL)
            values.items[i] = ir_binary_const(l->b, IR_NE, span.items[0], 0);
        else if (from->type->kind == TYPE_POINTER && type_space(from->type->base) == IR_CONSTANT)
            values.items[i] = constant_decode_address(l, span.items[0]);
        else
            values.items[i] = span.items[c - first];
    }
    return values;
}

/* One access for each run of neighbouring components. */
static void store_runs(lowering *l, const location *to, ir_node **ordered) {
    for (uint32_t first = 0; first < MAX_COMPONENTS; first++) {
        uint32_t end = first;
        while (end < MAX_COMPONENTS && ordered[end])
            end++;
        if (end == first)
            continue;
        location start = from_component(l, to, first);
        ir_store(l->b, start.access, start.pointer, (ir_list){ordered + first, end - first});
        first = end;
    }
}

void location_store(lowering *l, const location *to, ir_list values) {
    ir_node *ordered[MAX_COMPONENTS] = {0};
    for (uint32_t i = 0; i < values.count; i++) {
        uint32_t c = component(to, i);
        ir_node *x = values.items[i];
        if (c == NO_COMPONENT)
            continue;
        if (to->pointer) {
            ordered[c] = x->type.kind == IR_BOOL ? ir_resize(l->b, IR_I8, x, false) : x;
        } else if (c < to->vars.count && to->holds_values) {
            to->vars.items[c] = x;
        } else if (c < to->vars.count) {
            ir_name(x, to->vars.items[c]->name);
            ir_set(l->b, to->vars.items[c], x);
        }
    }
    if (to->is_in_stream)
        ir_begin_if(l->b, to->is_in_stream);
    if (to->pointer)
        store_runs(l, to, ordered);
    if (to->is_in_stream)
        ir_end_if(l->b, IR_NONE);
}

static void copy_part(lowering *l, const location *to, const location *from, const type *t,
                      uint32_t offset_bytes) {
    location target = location_part(l, to, t, offset_bytes);
    location source = from ? location_part(l, from, t, offset_bytes) : (location){0};
    location_copy(l, &target, from ? &source : NULL);
}

/* For unions, whose padding may be another member's data, and for large objects. */
static void copy_words(lowering *l, const location *to, const location *from) {
    uint32_t size_bytes = type_size(to->type);
    uint32_t all = size_bytes | to->access.align_bytes | (from ? from->access.align_bytes : 0) |
                   (uint32_t)sizeof(uint32_t);
    const type *word = type_scalar(scalar_integer(all & (0 - all), false));
    if (size_bytes <= MAX_UNROLLED_COPY_BYTES) {
        for (uint32_t offset_bytes = 0; offset_bytes < size_bytes; offset_bytes += type_size(word))
            copy_part(l, to, from, word, offset_bytes);
        return;
    }
    counted_loop words = lower_begin_count(l, ir_int(l->b, IR_I32, 0),
                                           ir_int(l->b, IR_I32, size_bytes / type_size(word)));
    ir_node *index = ir_resize(l->b, IR_I64, words.index, true);
    location target = location_element(l, to, word, index);
    location source = from ? location_element(l, from, word, index) : (location){0};
    location_copy(l, &target, from ? &source : NULL);
    lower_end_count(l, words, ir_int(l->b, IR_I32, 1));
}

static ir_list zeros(lowering *l, const type *t) {
    ir_list values = ir_list_new(l->memory, lower_count(t));
    for (uint32_t i = 0; i < values.count; i++)
        values.items[i] = ir_int(l->b, lower_kind(t), 0);
    return values;
}

void location_copy(lowering *l, const location *to, const location *from) {
    const type *t = to->type;
    if (!type_is_aggregate(t)) {
        location_store(l, to, from ? location_load(l, from) : zeros(l, t));
    } else if (!type_size(t)) {
        return;
    } else if (type_size(t) > MAX_UNROLLED_COPY_BYTES || (t->record && t->record->is_union)) {
        copy_words(l, to, from);
    } else if (t->record && t->record->as_vector) {
        copy_part(l, to, from, t->record->as_vector, 0);
    } else if (t->record) {
        for (uint32_t i = 0; i < t->record->members.count; i++) {
            const member *m = &t->record->members.items[i];
            copy_part(l, to, from, m->type, m->offset_bytes);
        }
    } else {
        for (uint32_t i = 0; i < t->count; i++)
            copy_part(l, to, from, t->base, i * type_size(t->base));
    }
}
