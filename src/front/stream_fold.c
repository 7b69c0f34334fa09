/* The entry for one pass of a reduction. A work-item loads a leaf of neighbouring elements into a
 * private array and folds it as a tree; a group then folds its leaves through local memory, in the
 * same way. The kernel's body stays a call, so that it rounds alike wherever it is in the tree. */
#include "front/stream.h"

enum {
    LEVEL_RADIX = 4,
    LOCAL_ALIGN_BYTES = 16
};

typedef struct folder {
    stream_entry *e;
    lowering *l;
    ir_builder *b;
    uint32_t input, result;        /* parameters */
    const type *channel, *element; /* the second is an array of the first */
    ir_node *block_offset, *block_length;
} folder;

static const type *array_of(const folder *f, uint32_t count) {
    return type_array(f->l->memory, f->l->function->at, f->element, count);
}

static location nth(const folder *f, const location *array, uint32_t index) {
    return location_part(f->l, array, f->element, index * type_size(f->element));
}

static void join(const folder *f, location left, location right) {
    for (uint32_t at = 0; at < type_size(f->element); at += type_size(f->channel)) {
        location next = location_part(f->l, &right, f->channel, at);
        stream_entry_pass(f->e, f->input, &next);
        f->e->args[f->result] =
            lower_single(f->l, location_part(f->l, &left, f->channel, at).pointer);
        stream_entry_call(f->e);
    }
}

/* Folds `count` elements from `first` into that one. Only the array's first `present` exist; all of
 * them do if that is null. */
static void fold_tree(const folder *f, const location *array, uint32_t first, uint32_t count,
                      ir_node *present) {
    if (count == 1)
        return;
    uint32_t half = 1U << (31 - __builtin_clz(count - 1));
    fold_tree(f, array, first, half, present);
    fold_tree(f, array, first + half, count - half, present);
    if (present)
        ir_begin_if(
            f->b, ir_binary(f->b, IR_SLT, ir_int(f->b, present->type.kind, first + half), present));
    join(f, nth(f, array, first), nth(f, array, first + half));
    if (present)
        ir_end_if(f->b, IR_NONE);
}

static void fold_into(const folder *f, const location *to, const location *array,
                      ir_node *present) {
    fold_tree(f, array, 0, array->type->count, present);
    location root = nth(f, array, 0);
    location_copy(f->l, to, &root);
}

static ir_node *block_number(const folder *f, stream_field field, uint32_t axis) {
    return stream_entry_number(f->e, field, f->input, axis);
}

/* Of the element with this row-major number in the block. */
static ir_node *element_offset(const folder *f, ir_node *number) {
    ir_builder *b = f->b;
    const stream_form *form = f->e->form;
    bool has_known_rows = form->leaf_width && form->leaf_width < form->leaf_count;
    ir_node *offset = f->block_offset;
    for (uint32_t axis = 0; axis < form->block_rank; axis++) {
        ir_node *index = number;
        if (axis + 1 < form->block_rank) {
            ir_node *extent = !axis && has_known_rows ? ir_int(b, f->e->kind, form->leaf_width)
                                                      : block_number(f, STREAM_BLOCK_EXTENT, axis);
            index = ir_binary(b, IR_UREM, number, extent);
            number = ir_binary(b, IR_UDIV, number, extent);
        }
        ir_node *step = axis ? block_number(f, STREAM_BLOCK_STEP_BYTES, axis)
                             : ir_int(b, f->e->kind, type_size(f->element));
        offset = ir_binary(b, IR_ADD, offset, ir_binary(b, IR_MUL, index, step));
    }
    return offset;
}

static location block_element(const folder *f, ir_node *number) {
    return stream_entry_element(f->e, f->input, f->element, element_offset(f, number));
}

static location row_of_leaf(const folder *f, ir_node *leaf, uint32_t row) {
    ir_builder *b = f->b;
    uint32_t count = f->e->form->leaf_count, rows = count / f->e->form->leaf_width;
    if (rows == 1)
        return block_element(f, ir_binary_const(b, IR_MUL, leaf, count));
    ir_node *y = ir_binary_const(b, IR_ADD, ir_binary_const(b, IR_MUL, leaf, rows), row);
    ir_node *offset = ir_binary(b, IR_MUL, y, block_number(f, STREAM_BLOCK_STEP_BYTES, 1));
    return stream_entry_element(f->e, f->input, f->element,
                                ir_binary(b, IR_ADD, f->block_offset, offset));
}

static void fold_whole_leaf(const folder *f, const location *to, ir_node *leaf) {
    uint32_t count = f->e->form->leaf_count, width = f->e->form->leaf_width;
    location array = location_in_slot(f->l, array_of(f, count), "leaf");
    for (uint32_t row = 0; row < count / width; row++)
        stream_copy_row(f->l, f->element, nth(f, &array, row * width), row_of_leaf(f, leaf, row),
                        width);
    fold_into(f, to, &array, NULL);
}

/* In rows at least a leaf wide, a leaf goes on in the next row at most once. */
static location leaf_element(const folder *f, ir_node *first, ir_node *index) {
    ir_builder *b = f->b;
    const stream_form *form = f->e->form;
    if (form->block_rank != 2 || form->leaf_width != form->leaf_count)
        return block_element(f, ir_binary(b, IR_ADD, first, index));
    ir_node *width = block_number(f, STREAM_BLOCK_EXTENT, 0);
    ir_node *size = ir_int(b, f->e->kind, type_size(f->element));
    ir_node *gap = ir_binary(b, IR_SUB, block_number(f, STREAM_BLOCK_STEP_BYTES, 1),
                             ir_binary(b, IR_MUL, width, size));
    ir_node *wraps = ir_binary(b, IR_ULE, width,
                               ir_binary(b, IR_ADD, ir_binary(b, IR_UREM, first, width), index));
    ir_node *further = ir_binary(b, IR_ADD, ir_binary(b, IR_MUL, index, size),
                                 ir_ternary(b, IR_SELECT, wraps, gap, ir_int(b, f->e->kind, 0)));
    return stream_entry_element(f->e, f->input, f->element,
                                ir_binary(b, IR_ADD, element_offset(f, first), further));
}

/* Elements past the block's end are read as the leaf's first, and then left out. A minimum in place
 * of the choice would make the widened code expect to be at the end. */
static void fold_any_leaf(const folder *f, const location *to, ir_node *first) {
    ir_builder *b = f->b;
    uint32_t count = f->e->form->leaf_count;
    location array = location_in_slot(f->l, array_of(f, count), "leaf");
    ir_node *present = ir_binary(b, IR_SUB, f->block_length, first);
    for (uint32_t i = 0; i < count; i++) {
        ir_node *index = ir_int(b, f->e->kind, i);
        index = ir_ternary(b, IR_SELECT, ir_binary(b, IR_SLT, index, present), index,
                           ir_int(b, f->e->kind, 0));
        stream_copy_row(f->l, f->element, nth(f, &array, i), leaf_element(f, first, index), 1);
    }
    fold_into(f, to, &array, present);
}

static ir_node *lies_well(const folder *f, ir_node *first) {
    ir_builder *b = f->b;
    const stream_form *form = f->e->form;
    ir_node *end = f->block_length;
    if (form->block_rank > 1 && form->leaf_width == form->leaf_count) {
        end = block_number(f, STREAM_BLOCK_EXTENT, 0);
        first = ir_binary(b, IR_UREM, first, end);
    }
    return ir_binary(b, IR_ULE, ir_binary_const(b, IR_ADD, first, form->leaf_count), end);
}

static location fold_leaf(const folder *f, ir_node *leaf) {
    const stream_form *form = f->e->form;
    location folded = location_in_slot(f->l, f->element, "folded");
    ir_node *first = ir_binary_const(f->b, IR_MUL, leaf, form->leaf_count);
    if (form->is_exact) {
        fold_whole_leaf(f, &folded, leaf);
    } else if (!form->leaf_width) {
        fold_any_leaf(f, &folded, first);
    } else {
        ir_begin_if(f->b, lies_well(f, first));
        fold_whole_leaf(f, &folded, leaf);
        ir_else(f->b, IR_NONE);
        fold_any_leaf(f, &folded, first);
        ir_end_if(f->b, IR_NONE);
    }
    return folded;
}

static location new_level(const folder *f, uint32_t count) {
    uint32_t least = LEVEL_RADIX * f->e->form->level_multiple;
    type *t = type_copy(f->l->memory, array_of(f, count > least ? count : least));
    t->align_bytes = type_align(t) > LOCAL_ALIGN_BYTES ? type_align(t) : LOCAL_ALIGN_BYTES;
    return location_in_local_slot(f->l, t, "level");
}

static location own_part(const folder *f, const location *level, const type *t, ir_node *item) {
    return location_element(f->l, level, t, ir_resize(f->b, IR_I64, item, false));
}

static location own_result(const folder *f) {
    return stream_entry_element(f->e, f->result, f->element,
                                stream_entry_offset(f->e, f->result, 0));
}

static ir_node *divided_up(ir_builder *b, ir_node *count, uint32_t divisor) {
    return ir_binary_const(b, IR_UDIV, ir_binary_const(b, IR_ADD, count, divisor - 1), divisor);
}

/* `present` counts the values that exist in the level. Items beyond those join nothing. */
static void fold_levels(const folder *f, location level, ir_node *item, ir_node *present) {
    ir_builder *b = f->b;
    uint32_t multiple = f->e->form->level_multiple;
    for (uint32_t count = f->e->form->group_items; count > 1;) {
        uint32_t radix = count < LEVEL_RADIX ? count : LEVEL_RADIX;
        ir_node *folds = divided_up(b, present, radix);
        count /= radix;
        ir_barrier(b);
        ir_node *takers = count > 1
                              ? ir_binary_const(b, IR_MUL, divided_up(b, folds, multiple), multiple)
                              : ir_int(b, IR_I32, 1);
        ir_begin_if(b, ir_binary(b, IR_ULT, item, takers));
        ir_node *own = count > 1 ? item : ir_int(b, IR_I32, 0);
        location array = location_in_slot(f->l, array_of(f, radix), "children");
        stream_copy_row(f->l, f->element, array, own_part(f, &level, array.type, own), radix);
        level = count > 1 ? new_level(f, count) : level;
        location folded = location_in_slot(f->l, f->element, "folded");
        fold_into(f, &folded, &array,
                  ir_binary(b, IR_SUB, present, ir_binary_const(b, IR_MUL, own, radix)));
        stream_store(f->l, count > 1 ? own_part(f, &level, f->element, item) : own_result(f),
                     &folded);
        ir_end_if(b, IR_NONE);
        present = folds;
    }
}

static void fold_group(const folder *f) {
    ir_builder *b = f->b;
    const stream_form *form = f->e->form;
    ir_node *item = ir_resize(b, IR_I32, ir_ask(b, IR_LOCAL_ID, 0), false);
    ir_node *first_leaf = ir_binary_const(b, IR_MUL, f->e->index[0], form->group_items);
    ir_node *left =
        ir_binary(b, IR_SUB, divided_up(b, f->block_length, form->leaf_count), first_leaf);
    ir_node *present =
        ir_resize(b, IR_I32, ir_binary_const(b, IR_UMIN, left, form->group_items), false);
    location level = new_level(f, form->group_items);
    ir_begin_if(b, ir_binary(b, IR_ULT, item, present));
    location folded =
        fold_leaf(f, ir_binary(b, IR_ADD, first_leaf, ir_resize(b, f->e->kind, item, false)));
    stream_store(f->l, own_part(f, &level, f->element, item), &folded);
    ir_end_if(b, IR_NONE);
    fold_levels(f, level, item, present);
}

void stream_fold(stream_entry *e) {
    folder f = {.e = e, .l = e->l, .b = e->l->b};
    const function *kernel = e->l->function;
    for (uint32_t i = 0; i < kernel->params.count; i++) {
        f.input = kernel->params.items[i]->stream == STREAM_IN ? i : f.input;
        f.result = kernel->params.items[i]->stream == STREAM_REDUCE ? i : f.result;
    }
    f.channel = type_unqualified(e->l->memory, kernel->params.items[f.input]->type);
    f.element = type_array(e->l->memory, kernel->at, f.channel, e->form->channels);
    f.block_offset = stream_entry_offset(e, f.input, 0);
    f.block_length = block_number(&f, STREAM_BLOCK_LENGTH, 0);
    if (e->form->work == STREAM_FOLD_GROUPS) {
        fold_group(&f);
        return;
    }
    uint32_t axis = e->form->part_axis;
    location folded =
        fold_leaf(&f, axis == STREAM_UNKNOWN ? ir_int(f.b, e->kind, 0) : e->index[axis]);
    stream_store(f.l, own_result(&f), &folded);
}
