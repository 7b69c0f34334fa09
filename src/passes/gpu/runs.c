#include "passes/gpu/runs.h"

static bool has_element(const run *r, int32_t index) {
    return index >= 0 && index < (int32_t)r->elements.count && r->elements.items[index];
}

static uint32_t run_bytes(const run *r) {
    return r->elements.count * ir_kind_bytes(r->kind);
}

static ir_list move_units(const run *r, ir_op op, int32_t at, uint32_t align, ir_kind unit,
                          ir_list units) {
    ir_access access = r->access;
    access.displacement_bytes += at;
    access.align_bytes = align;
    ir_node *args[IR_FIRST_VALUE + 4] = {r->pointer, r->offset, ir_int(r->b, IR_BOOL, 1)};
    for (uint32_t i = 0; op == IR_STORE && i < units.count; i++)
        args[IR_FIRST_VALUE + i] = units.items[i];
    return ir_access_node(r->b, op, access,
                          (ir_list){args, IR_FIRST_VALUE + (op == IR_STORE ? units.count : 0)},
                          ir_scalar(unit), units.count)
        ->results;
}

/* Fills `count` elements from `first` on with the contents of `units`. */
static void unpack(const run *r, int32_t first, uint32_t count, ir_list units) {
    ir_builder *b = r->b;
    uint32_t bytes = ir_kind_bytes(r->kind), unit_bytes = ir_kind_bytes(units.items[0]->type.kind);
    for (uint32_t i = 0; i < count; i++) {
        if (!has_element(r, first + (int32_t)i))
            continue;
        ir_node *unit = units.items[i * bytes / unit_bytes];
        r->elements.items[first + (int32_t)i] =
            bytes == unit_bytes
                ? ir_convert(b, IR_BITCAST, r->kind, unit)
                : ir_resize(b, r->kind,
                            ir_binary_const(b, IR_USHR, unit, i * bytes % unit_bytes * 8), false);
    }
}

static void pack(const run *r, uint32_t first, uint32_t count, ir_kind unit, ir_list units) {
    ir_builder *b = r->b;
    uint32_t per_unit = count / units.count;
    for (uint32_t i = 0; i < count; i++) {
        ir_node *element = r->elements.items[first + i];
        ir_node **word = &units.items[i / per_unit];
        if (per_unit > 1)
            element = ir_binary_const(b, IR_SHL, ir_resize(b, unit, element, false),
                                      i % per_unit * ir_kind_bits(r->kind));
        *word = i % per_unit ? ir_binary(b, IR_OR, *word, element) : element;
    }
}

/* Moves `width` bytes from `at` on, which may begin before the run or end after it. */
static void move_piece(const run *r, ir_op op, int32_t at, uint32_t width, uint32_t align) {
    uint32_t bytes = ir_kind_bytes(r->kind), count = width / bytes;
    ir_kind unit = bytes >= 4 || count == 1 ? r->kind : ir_int_kind(width < 4 ? width : 4);
    ir_node *storage[4] = {0};
    ir_list units = {storage, width / ir_kind_bytes(unit)};
    if (op == IR_STORE)
        pack(r, (uint32_t)at / bytes, count, unit, units);
    units = move_units(r, op, at, align, unit, units);
    if (op == IR_LOAD)
        unpack(r, at / (int32_t)bytes, count, units);
}

/* Moves what the run has of an aligned block: in one access if that may touch the whole block and
 * both its halves are wanted, else by halves. */
static void move_block(const run *r, ir_op op, int32_t at, uint32_t width, uint32_t align) {
    int32_t bytes = (int32_t)ir_kind_bytes(r->kind), count = (int32_t)width / bytes,
            wanted[2] = {0};
    for (int32_t i = 0; i < count; i++)
        wanted[2 * i >= count] += has_element(r, at / bytes + i);
    bool may_have_gaps = op == IR_LOAD && r->may_load_gaps && wanted[0] && wanted[1];
    if (wanted[0] + wanted[1] == count || may_have_gaps) {
        move_piece(r, op, at, width, align);
    } else if (count > 1) {
        move_block(r, op, at, width / 2, width / 2);
        move_block(r, op, at + (int32_t)width / 2, width / 2, width / 2);
    }
}

/* The run starts `skipped` bytes after a multiple of `align`. */
static void move_aligned(const run *r, ir_op op, uint32_t align, uint32_t skipped) {
    uint32_t width = align > ir_kind_bytes(r->kind) ? align : ir_kind_bytes(r->kind);
    for (int32_t at = -(int32_t)skipped; at < (int32_t)run_bytes(r); at += (int32_t)width)
        move_block(r, op, at, width, align);
}

static ir_node *misalignment(const run *r) {
    ir_builder *b = r->b;
    ir_node *address = ir_resize(b, IR_I32, ir_convert(b, IR_BITCAST, IR_I64, r->pointer), false);
    address = ir_binary(b, IR_ADD, address, ir_resize(b, IR_I32, r->offset, true));
    return ir_binary_const(b, IR_AND,
                           ir_binary_const(b, IR_ADD, address, r->access.displacement_bytes),
                           GPU_ACCESS_BYTES - 1);
}

static void skip_words(ir_builder *b, ir_list words, ir_node *skew, uint32_t count) {
    ir_node *skips = ir_binary_const(b, IR_NE, ir_binary_const(b, IR_AND, skew, 4 * count), 0);
    for (uint32_t i = 0; i + count < words.count; i++)
        words.items[i] = ir_ternary(b, IR_SELECT, skips, words.items[i + count], words.items[i]);
}

/* Loads the aligned blocks that hold the run, and shifts it out of them. No block is touched that
 * has none of its bytes. */
static void load_shifted(const run *r) {
    ir_builder *b = r->b;
    ir_node *skew = misalignment(r);
    uint32_t blocks = (run_bytes(r) + 2 * GPU_ACCESS_BYTES - 2) / GPU_ACCESS_BYTES;
    ir_node *last = ir_binary_const(b, IR_AND, ir_binary_const(b, IR_ADD, skew, run_bytes(r) - 1),
                                    -GPU_ACCESS_BYTES);
    ir_list words = ir_list_new(b->memory, 4 * blocks + 1);
    for (uint32_t i = 0; i < blocks; i++) {
        ir_node *from = ir_int(b, IR_I32, GPU_ACCESS_BYTES * i);
        run block = *r;
        from = ir_binary(b, IR_SUB, GPU_ACCESS_BYTES * i < run_bytes(r) ? from : last, skew);
        block.offset =
            ir_binary(b, IR_ADD, r->offset, ir_resize(b, r->offset->type.kind, from, true));
        ir_list loaded =
            move_units(&block, IR_LOAD, 0, GPU_ACCESS_BYTES, IR_I32, (ir_list){NULL, 4});
        for (uint32_t j = 0; j < 4; j++)
            words.items[4 * i + j] = loaded.items[j];
    }
    words.items[4 * blocks] = ir_int(b, IR_I32, 0);
    skip_words(b, words, skew, 2);
    skip_words(b, words, skew, 1);
    ir_node *shift = ir_binary_const(b, IR_MUL, ir_binary_const(b, IR_AND, skew, 3), 8);
    for (uint32_t i = 0; r->access.align_bytes < 4 && i + 1 < words.count; i++) {
        ir_node *pair = ir_binary(
            b, IR_OR, ir_resize(b, IR_I64, words.items[i], false),
            ir_binary_const(b, IR_SHL, ir_resize(b, IR_I64, words.items[i + 1], false), 32));
        words.items[i] = ir_resize(
            b, IR_I32, ir_binary(b, IR_USHR, pair, ir_resize(b, IR_I64, shift, false)), false);
    }
    unpack(r, 0, r->elements.count, words);
}

/* The row's skew usually aligns a store, but nothing promises that. */
static void store_probably_aligned(const run *r, uint32_t align) {
    ir_builder *b = r->b;
    ir_node *excess = ir_binary_const(b, IR_AND, misalignment(r), align - 1);
    ir_begin_if(b, ir_unary(b, IR_UNLIKELY, ir_binary_const(b, IR_NE, excess, 0)));
    move_aligned(r, IR_STORE, gpu_widest_piece(r->access.align_bytes | ir_kind_bytes(r->kind)), 0);
    ir_else(b, IR_NONE);
    move_aligned(r, IR_STORE, align, 0);
    ir_end_if(b, IR_NONE);
}

uint32_t gpu_pointer_alignment(const ir_node *pointer, const gpu_layout *layout) {
    if (pointer->op == IR_SLOT)
        return gpu_widest_piece(pointer->object.align_bytes | pointer->object.size_bytes);
    if (!layout->is_aligned || !ir_is_argument_root(pointer))
        return 1;
    if (pointer->op != IR_PARAM)
        return GPU_ACCESS_BYTES; /* a texture's texels */
    const kernel_param *param = &layout->signature->params[pointer->part.index];
    return kernel_has_memory(param) && param->role != KERNEL_TEXTURE ? GPU_ACCESS_BYTES : 1;
}

/* Shared words are broadcast for less than the two blocks around them would cost. */
static bool is_worth_shifting(const run *r) {
    if (r->is_shared && ir_kind_bytes(r->kind) == 4)
        return false;
    uint32_t wanted = 0;
    for (uint32_t i = 0; i < r->elements.count; i++)
        wanted += r->elements.items[i] != NULL;
    return r->access.space != IR_LOCAL && ir_kind_bytes(r->kind) <= 4 && wanted >= 4 &&
           4 * wanted >= r->elements.count && run_bytes(r) >= GPU_ACCESS_BYTES / 2;
}

void run_move(run r, ir_op op, const gpu_layout *layout) {
    uint32_t bytes = ir_kind_bytes(r.kind);
    uint32_t base =
        gpu_widest_piece(gpu_pointer_alignment(r.pointer, layout) | gpu_offset_alignment(r.offset));
    uint32_t promised = gpu_widest_piece(r.access.align_bytes),
             wanted = gpu_widest_piece(run_bytes(&r));
    uint32_t skipped = (uint32_t)r.access.displacement_bytes & (base - 1);
    bool is_plain = promised >= bytes && !r.access.is_volatile && r.access.space != IR_PRIVATE;
    bool is_long = layout->lanes > 1 || (op == IR_LOAD && r.elements.count >= GPU_MAX_LANES);
    bool is_unaligned = is_plain && is_long && base <= bytes && promised <= bytes;
    r.may_load_gaps = is_plain && base > promised && !(skipped % bytes);
    if (is_unaligned && op == IR_LOAD && is_worth_shifting(&r))
        load_shifted(&r);
    else if (is_unaligned && op == IR_STORE && layout->is_skewed && wanted > bytes)
        store_probably_aligned(&r, wanted);
    else
        move_aligned(&r, op, r.may_load_gaps ? base : promised, r.may_load_gaps ? skipped : 0);
}
