/* Moves whole elements of streams. Wide accesses need their padding moved too, and so does a render
 * target, which cannot leave bytes alone. */
#include "front/stream.h"

enum {
    MAX_UNROLLED_BYTES = 512 /* beyond it, location_copy() moves every byte in a loop */
};

/* A typedef's alignment may be larger than its size, and then holds for the first element only. */
location stream_element_at(const type *t, ir_node *pointer) {
    location element = location_at(t, pointer, IR_GLOBAL);
    uint32_t both = type_align(t) | type_size(t);
    element.access.align_bytes = both & (0 - both);
    return element;
}

/* A null `from` is zero. */
static void copy_bytes(lowering *l, const type *element, location to, location *from,
                       uint32_t count) {
    uint32_t word_bytes = type_align(element) < 4 ? type_align(element) : 4;
    const type *inner = element->kind == TYPE_ARRAY ? element->base : element;
    bool is_number = inner->kind == TYPE_NUMBER && inner->scalar != SCALAR_BOOL;
    scalar word = is_number ? inner->scalar : scalar_integer(word_bytes, false);
    uint32_t total = count * type_size(element) / scalars[word].bytes;
    bool is_long = total * scalars[word].bytes > MAX_UNROLLED_BYTES;
    for (uint32_t done = 0, words = is_long ? total : MAX_COMPONENTS; done < total; done += words) {
        while (words > total - done)
            words = total - done == 3 ? 3 : words / 2;
        const type *t = is_long ? type_array(l->memory, l->function->at, element, count)
                                : type_vector(word, words);
        location target = location_part(l, &to, t, done * scalars[word].bytes);
        location source = from ? location_part(l, from, t, done * scalars[word].bytes) : to;
        location_copy(l, &target, from ? &source : NULL);
    }
}

void stream_copy_row(lowering *l, const type *element, location to, location from, uint32_t count) {
    copy_bytes(l, element, to, &from, count);
}

/* The bytes that its numbers take; all of a union's. */
static uint32_t used_bytes(const type *t) {
    if (t->kind == TYPE_NUMBER)
        return t->count * scalars[t->scalar].bytes;
    if (t->kind == TYPE_ARRAY)
        return t->count * used_bytes(t->base);
    uint32_t total = 0;
    for (uint32_t i = 0; !t->record->is_union && i < t->record->members.count; i++)
        total += used_bytes(t->record->members.items[i].type);
    return t->record->is_union ? type_size(t) : total;
}

void stream_store(lowering *l, location to, const location *value) {
    const type *t = value->type;
    if (type_size(t) > MAX_UNROLLED_BYTES || used_bytes(t) == type_size(t)) {
        if (t->kind == TYPE_ARRAY && t->base->kind == TYPE_NUMBER)
            stream_copy_row(l, t, to, *value, 1);
        else
            location_copy(l, &to, value);
        return;
    }
    location padded = location_in_slot(l, t, NULL);
    copy_bytes(l, t, padded, NULL, 1);
    location_copy(l, &padded, value);
    copy_bytes(l, t, to, &padded, 1);
}
