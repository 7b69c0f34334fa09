/* Cuts lanes into scalars for a GPU, whose registers hold one word but whose accesses move up to
 * four. Every access that comes out has one component, or two or four of a word or more that are
 * aligned as a whole. */
#include "passes/gpu/gpu.h"
#include "passes/pieces.h"

typedef struct scalar_pass {
    cutter c;
    bool is_aligned;
} scalar_pass;

static ir_type piece_type(const cutter *c, ir_kind kind) {
    (void)c;
    return ir_scalar(kind);
}

static ir_list pieces_of(cutter *c, ir_node *old) {
    ir_list generated = pieces_generate(c, old, ir_scalar(old->type.kind));
    return generated.count ? generated : c->pieces[old->id];
}

static ir_node *lane_of(cutter *c, ir_node *old, uint32_t lane) {
    return old->type.lanes == 1 ? rewrite_value(&c->r, old) : pieces_of(c, old).items[lane];
}

static void bind_lane(cutter *c, const ir_node *old, uint32_t lane, ir_node *value) {
    if (old->type.lanes == 1) {
        rewrite_bind(&c->r, old, value);
        return;
    }
    if (!lane)
        c->pieces[old->id] = ir_list_new(c->r.b.memory, old->type.lanes);
    c->pieces[old->id].items[lane] = value;
}

/* A range of consecutive elements. */
typedef struct run {
    ir_builder *b;
    ir_access access;
    ir_node *pointer, *offset;
    ir_kind kind;
    ir_list elements; /* to store, or to be filled */
} run;

static uint32_t run_bytes(const run *r) {
    return r->elements.count * ir_kind_bytes(r->kind);
}

static ir_list move_units(const run *r, ir_op op, uint32_t at, uint32_t align, ir_kind unit,
                          ir_list units) {
    ir_access access = r->access;
    access.displacement_bytes += (int32_t)at;
    access.align_bytes = align;
    access.stride_bytes = 0;
    ir_node *args[IR_FIRST_VALUE + 4] = {r->pointer, r->offset, ir_int(r->b, IR_BOOL, 1)};
    for (uint32_t i = 0; op == IR_STORE && i < units.count; i++)
        args[IR_FIRST_VALUE + i] = units.items[i];
    return ir_access_node(r->b, op, access,
                          (ir_list){args, IR_FIRST_VALUE + (op == IR_STORE ? units.count : 0)},
                          ir_scalar(unit), units.count)
        ->results;
}

/* Fills `count` elements from `first` on with the contents of `units`. */
static void unpack(const run *r, uint32_t first, uint32_t count, ir_list units) {
    ir_builder *b = r->b;
    uint32_t bytes = ir_kind_bytes(r->kind), unit_bytes = ir_kind_bytes(units.items[0]->type.kind);
    for (uint32_t i = 0; i < count; i++) {
        ir_node *unit = units.items[i * bytes / unit_bytes];
        r->elements.items[first + i] =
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

/* Moves the run in the widest accesses that its alignment allows. */
static void move_aligned(const run *r, ir_op op, uint32_t align) {
    uint32_t bytes = ir_kind_bytes(r->kind);
    for (uint32_t at = 0; at < run_bytes(r);) {
        uint32_t width = gpu_widest_piece(align | at);
        while (width > run_bytes(r) - at)
            width /= 2;
        uint32_t count = width > bytes ? width / bytes : 1;
        ir_kind unit = bytes >= 4 || count == 1 ? r->kind : ir_int_kind(width < 4 ? width : 4);
        ir_node *storage[4] = {0};
        ir_list units = {storage, count * bytes / ir_kind_bytes(unit)};
        if (op == IR_STORE)
            pack(r, at / bytes, count, unit, units);
        units = move_units(r, op, at, width, unit, units);
        if (op == IR_LOAD)
            unpack(r, at / bytes, count, units);
        at += count * bytes;
    }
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

/* The launch's skew usually aligns a store, but nothing promises that. */
static void store_probably_aligned(const run *r, uint32_t align) {
    ir_builder *b = r->b;
    ir_begin_if(
        b, ir_binary_const(b, IR_EQ, ir_binary_const(b, IR_AND, misalignment(r), align - 1), 0));
    move_aligned(r, IR_STORE, align);
    ir_else(b, IR_NONE);
    move_aligned(r, IR_STORE, r->access.align_bytes);
    ir_end_if(b, IR_NONE);
}

/* For a run at a known distance from aligned blocks, as a stencil's tap is. A block that it mostly
 * covers is loaded whole, which its neighbours can share. */
static void load_by_blocks(const run *r, uint32_t block_bytes) {
    uint32_t bytes = ir_kind_bytes(r->kind);
    uint32_t skipped = (uint32_t)r->access.displacement_bytes & (block_bytes - 1);
    for (uint32_t at = 0; at < run_bytes(r); skipped = 0) {
        uint32_t used =
            block_bytes - skipped < run_bytes(r) - at ? block_bytes - skipped : run_bytes(r) - at;
        uint32_t before = 2 * used >= block_bytes ? skipped : 0;
        run part = *r;
        part.access.displacement_bytes += (int32_t)(at - before);
        part.elements =
            ir_list_new(r->b->memory, (2 * used >= block_bytes ? block_bytes : used) / bytes);
        move_aligned(&part, IR_LOAD, gpu_widest_piece(block_bytes | (skipped - before)));
        for (uint32_t i = 0; i < used / bytes; i++)
            r->elements.items[at / bytes + i] = part.elements.items[before / bytes + i];
        at += used;
    }
}

static void move_run(const scalar_pass *p, const ir_node *old, const run *r) {
    uint32_t base = gpu_base_alignment(old, p->is_aligned);
    uint32_t align = gpu_widest_piece(base | (uint32_t)r->access.displacement_bytes);
    uint32_t wanted = gpu_widest_piece(run_bytes(r));
    bool is_natural = r->access.align_bytes >= ir_kind_bytes(r->kind);
    align = align > r->access.align_bytes ? align : r->access.align_bytes;
    if (old->op == IR_LOAD && old->access.stride_bytes && base > align && is_natural)
        load_by_blocks(r, base);
    else if (old->op == IR_STORE && old->access.stride_bytes && align < wanted)
        store_probably_aligned(r, wanted);
    else if (old->access.stride_bytes && align < wanted && run_bytes(r) >= GPU_ACCESS_BYTES &&
             ir_kind_bytes(r->kind) <= 4)
        load_shifted(r);
    else
        move_aligned(r, old->op, align);
}

/* gpu_accesses_are_wide() admits only accesses that need no mask. These have no gaps. */
static void cut_access(scalar_pass *p, const ir_node *old) {
    cutter *c = &p->c;
    ir_list values = ir_access_values(old);
    ir_type type = values.items[0]->type;
    uint32_t step = (uint32_t)old->access.stride_bytes / ir_kind_bytes(type.kind);
    run r = {&c->r.b,
             old->access,
             rewrite_value(&c->r, ir_arg(old, IR_POINTER)),
             rewrite_value(&c->r, ir_arg(old, IR_OFFSET)),
             type.kind,
             ir_list_new(c->r.b.memory, step * (type.lanes - 1) + values.count)};
    for (uint32_t lane = 0; old->op == IR_STORE && lane < type.lanes; lane++)
        for (uint32_t i = 0; i < values.count; i++)
            r.elements.items[lane * step + i] = lane_of(c, values.items[i], lane);
    move_run(p, old, &r);
    for (uint32_t lane = 0; old->op == IR_LOAD && lane < type.lanes; lane++)
        for (uint32_t i = 0; i < values.count; i++)
            bind_lane(c, values.items[i], lane, r.elements.items[lane * step + i]);
}

static void cut_lanewise(cutter *c, const ir_node *old) {
    ir_builder *b = &c->r.b;
    uint32_t lanes = (old->results.count ? old->results.items[0] : old)->type.lanes;
    ir_node model = *old;
    model.type.lanes = 1;
    model.args = ir_list_new(b->memory, old->args.count - (old->op == IR_CALL)); /* no mask */
    model.results = ir_list_new(b->memory, old->results.count);
    for (uint32_t i = 0; i < old->results.count; i++)
        model.results.items[i] = ir_int(b, old->results.items[i]->type.kind, 0);
    for (uint32_t lane = 0; lane < lanes; lane++) {
        for (uint32_t i = 0; i < model.args.count; i++)
            model.args.items[i] = lane_of(c, ir_arg(old, i), lane);
        ir_node *made = ir_emit(b, &model);
        if (!old->results.count)
            bind_lane(c, old, lane, made);
        for (uint32_t i = 0; i < old->results.count; i++)
            bind_lane(c, old->results.items[i], lane, made->results.items[i]);
    }
}

static ir_node *any_lane(cutter *c, ir_node *mask) {
    ir_list lanes = pieces_of(c, mask);
    ir_node *any = lanes.items[0];
    for (uint32_t i = 1; i < lanes.count; i++)
        any = ir_binary(&c->r.b, IR_OR, any, lanes.items[i]);
    return any;
}

static bool visit(rewriter *r, ir_node *old) {
    scalar_pass *p = (scalar_pass *)r;
    if ((old->op == IR_LOAD || old->op == IR_STORE) && ir_arg(old, IR_OFFSET)->type.lanes == 1)
        cut_access(p, old);
    else if (pieces_control(&p->c, old) || old->op == IR_SPLAT || old->op == IR_RAMP)
        return true;
    else if (old->op == IR_ANY_LANE)
        rewrite_bind(r, old, any_lane(&p->c, ir_arg(old, 0)));
    else if (pieces_has_lanes(old))
        cut_lanewise(&p->c, old);
    else
        return false;
    return true;
}

ir_function *pass_scalars(arena *memory, const ir_function *function, bool is_aligned) {
    scalar_pass p = {.c = {.r.visit = visit, .piece_type = piece_type, .pieces_of = pieces_of},
                     .is_aligned = is_aligned};
    return pieces_rewrite(&p.c, memory, function);
}
