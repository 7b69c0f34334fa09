/* Cuts accesses into registers: contiguous ones directly, strided ones as contiguous chunks and
 * permutations, and the rest as gathers and scatters. Chunks never reach outside the first and
 * last byte that the lanes access. */
#include "passes/cpu/cpu.h"
#include "passes/cpu/registers.h"

#include <assert.h>

enum {
    LONG_STEP_COST = 600,
    STEPS_AHEAD = 2,
};

typedef struct site {
    register_pass *p;
    const ir_node *old;
    ir_kind kind;
    ir_type piece;
    uint32_t lanes, bytes; /* of the whole value, and of an element */
    ir_list values;        /* the old components */
} site;

static bool is_load(const site *s) {
    return s->old->op == IR_LOAD;
}

static ir_node *emit(const site *s, ir_op op, ir_access access, ir_node *offset, ir_node *mask,
                     ir_node *value) {
    rewriter *r = &s->p->c.r;
    ir_node *args[] = {rewrite_value(r, ir_arg(s->old, IR_POINTER)), offset, mask, value};
    ir_node *made = ir_access_node(&r->b, op, access,
                                   (ir_list){args, IR_FIRST_VALUE + (value != NULL)}, s->piece, 1);
    return value ? NULL : made->results.items[0];
}

/* Loads or stores `count` elements, from `element` elements after lane 0's address. */
static ir_node *move_chunk(const site *s, int64_t element, uint32_t count, ir_node *mask,
                           ir_node *value) {
    rewriter *r = &s->p->c.r;
    ir_access access = s->old->access;
    access.displacement_bytes += (int32_t)(element * s->bytes);
    access.stride_bytes = (int32_t)s->bytes;
    access.lane_count = count < s->piece.lanes ? count : s->piece.lanes;
    return emit(s, s->old->op, access, rewrite_value(r, ir_arg(s->old, IR_OFFSET)),
                mask ? mask : ir_int(&r->b, IR_BOOL, 1), value);
}

/* A list to fill for a load's component, or the pieces of a store's. */
static ir_list component_pieces(const site *s, uint32_t component) {
    ir_node *value = s->values.items[component];
    if (!is_load(s))
        return registers_of(s->p, value);
    return s->p->c.pieces[value->id] =
               ir_list_new(s->p->c.r.b.memory, pieces_count(value->type, s->piece));
}

static void cut_contiguous(const site *s) {
    ir_node *enabled = ir_arg(s->old, IR_ENABLED);
    ir_list masks =
        ir_is_const(enabled, 1) ? IR_NONE : registers_masks(s->p, enabled, s->kind, true);
    for (uint32_t component = 0; component < s->values.count; component++) {
        ir_list pieces = component_pieces(s, component);
        for (uint32_t i = 0; i < pieces.count; i++) {
            ir_node *loaded = move_chunk(s, component + i * s->piece.lanes,
                                         masks.count ? s->piece.lanes : s->lanes,
                                         masks.count ? masks.items[i] : NULL, pieces.items[i]);
            if (loaded)
                pieces.items[i] = loaded;
        }
    }
}

static void store_packed(const site *s) {
    ir_builder *b = &s->p->c.r.b;
    ir_list masks = registers_masks(s->p, ir_arg(s->old, IR_ENABLED), s->kind, true);
    ir_list pieces = component_pieces(s, 0);
    ir_node *offset =
        ir_resize(b, IR_I64, rewrite_value(&s->p->c.r, ir_arg(s->old, IR_OFFSET)), true);
    ir_access access = s->old->access;
    access.lane_count = s->piece.lanes;
    for (uint32_t i = 0; i < pieces.count; i++) {
        emit(s, IR_STORE, access, offset, masks.items[i], pieces.items[i]);
        ir_node *bits = ir_apply(b, IR_MASK_BITS, offset->type, masks.items[i]);
        offset = ir_binary(b, IR_ADD, offset,
                           ir_binary_const(b, IR_MUL, ir_unary(b, IR_POPCOUNT, bits), s->bytes));
    }
}

/* Strided accesses. */

typedef struct origin {
    ir_node *source;
    uint32_t lane;
} origin;

/* A register whose first `count` lanes come from `origins`; one permutation for each source
 * after the first. */
static ir_node *assemble(const site *s, const origin *origins, uint32_t count) {
    ir_node *whole = origins[0].source;
    uint8_t at[MAX_LANES] = {0}; /* where each finished lane is in `whole` */
    bool is_done[MAX_LANES] = {0};
    for (uint32_t i = 0; i < s->piece.lanes; i++) {
        is_done[i] = i >= count || origins[i].source == whole;
        at[i] = (uint8_t)(i < count && is_done[i] ? origins[i].lane : i);
    }
    for (uint32_t next = 0; next < count; next++) {
        if (is_done[next])
            continue;
        for (uint32_t i = next; i < count; i++)
            if (origins[i].source == origins[next].source) {
                at[i] = (uint8_t)(s->piece.lanes + origins[i].lane);
                is_done[i] = true;
            }
        whole = registers_permute(s->p, whole, origins[next].source, at);
        for (uint32_t i = 0; i < s->piece.lanes; i++)
            at[i] = (uint8_t)i;
    }
    return registers_permute(s->p, whole, whole, at);
}

void registers_shuffle(register_pass *p, const ir_node *old) {
    const site s = {.p = p, .piece = registers_type(p, old->type.kind)};
    const uint32_t lanes = s.piece.lanes, count = old->type.lanes < lanes ? old->type.lanes : lanes;
    ir_list sources = registers_of(p, ir_arg(old, 0));
    ir_list pieces = p->c.pieces[old->id] = ir_list_new(p->c.r.b.memory, sources.count);
    for (uint32_t piece = 0; piece < pieces.count; piece++) {
        origin origins[MAX_LANES] = {{0}};
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t pick = old->picks[piece * count + i];
            origins[i] = (origin){sources.items[pick / lanes], pick % lanes};
        }
        pieces.items[piece] = assemble(&s, origins, count);
    }
}

/* The range that the lanes cover, in chunks of one size; the last may overlap the one before. */
typedef struct chunks {
    int64_t step, lowest; /* in elements, from lane 0's address */
    uint32_t total, size;
} chunks;

static chunks plan_chunks(const site *s) {
    chunks c = {.step = s->old->access.stride_bytes / (int32_t)s->bytes, .size = s->piece.lanes};
    int64_t reach = c.step * (s->lanes - 1);
    c.lowest = reach < 0 ? reach : 0;
    c.total = (uint32_t)(reach < 0 ? -reach : reach) + s->values.count;
    while (c.size > c.total)
        c.size /= 2;
    return c;
}

static uint32_t chunk_start(chunks c, uint32_t element) {
    uint32_t start = element / c.size * c.size;
    return start + c.size > c.total ? c.total - c.size : start;
}

/* AVX2 picks words in one instruction only within the halves of a register. So where there are
 * several rounds of picking, each half goes through them by itself. */
static uint32_t span_lanes(const site *s) {
    const bool is_halved = s->p->register_bytes == CPU_AVX2_BYTES && s->bytes == 4;
    return s->piece.lanes / (is_halved && s->values.count > 2 ? 2 : 1);
}

/* Puts the first half of each piece's items in the low halves of its registers. */
static ir_list sort_halves(const site *s, ir_list loaded) {
    const uint32_t span = span_lanes(s), run = s->values.count;
    if (span == s->piece.lanes)
        return loaded;
    ir_list sorted = ir_list_new(s->p->c.r.b.memory, loaded.count);
    for (uint32_t i = 0; i < sorted.count; i++) {
        uint8_t picks[MAX_LANES] = {0};
        for (uint32_t j = 0; j < s->piece.lanes; j++)
            picks[j] = (uint8_t)(j / span * s->piece.lanes + i % 2 * span + j % span);
        const uint32_t low = i / run * run + i % run / 2;
        sorted.items[i] =
            registers_permute(s->p, loaded.items[low], loaded.items[low + run / 2], picks);
    }
    return sorted;
}

/* Takes the even or the odd elements of each two registers. */
static ir_list take_alternate(const site *s, ir_list sources, uint32_t is_odd) {
    const uint32_t span = span_lanes(s);
    uint8_t picks[MAX_LANES] = {0};
    for (uint32_t i = 0; i < s->piece.lanes; i++) {
        const uint32_t element = 2 * (i % span) + is_odd;
        picks[i] = (uint8_t)(element / span * s->piece.lanes + i / span * span + element % span);
    }
    ir_list taken = ir_list_new(s->p->c.r.b.memory, sources.count / 2);
    for (uint32_t i = 0; i < taken.count; i++)
        taken.items[i] =
            registers_permute(s->p, sources.items[2 * i], sources.items[2 * i + 1], picks);
    return taken;
}

/* The reverse: components `first`, `first + step` and so on, interleaved. */
static ir_list interleave(const site *s, uint32_t first, uint32_t step) {
    if (step == s->values.count)
        return component_pieces(s, first);
    ir_list even = interleave(s, first, 2 * step), odd = interleave(s, first + step, 2 * step);
    ir_list zipped = ir_list_new(s->p->c.r.b.memory, 2 * even.count);
    for (uint32_t i = 0; i < zipped.count; i++) {
        uint8_t picks[MAX_LANES] = {0};
        for (uint32_t j = 0; j < s->piece.lanes; j++)
            picks[j] = (uint8_t)(j / 2 + j % 2 * s->piece.lanes + i % 2 * s->piece.lanes / 2);
        zipped.items[i] = registers_permute(s->p, even.items[i / 2], odd.items[i / 2], picks);
    }
    return zipped;
}

/* Such accesses take fewer permutations, and only two patterns of them, by halving. */
static bool is_dense_power_of_two(const site *s, chunks c) {
    return c.step == s->values.count && !(c.step & (c.step - 1)) && s->lanes >= s->piece.lanes;
}

static bool is_in_long_step(const ir_node *access) {
    const ir_node *outer = access->parent->owner;
    while (outer && outer->op != IR_LOOP)
        outer = outer->parent->owner;
    return outer && ir_block_cost(outer->blocks) >= LONG_STEP_COST;
}

/* A step that loads many lines at once and then computes for long leaves the memory idle, and the
 * processor's own prefetcher does not run far enough ahead of it. */
static void prefetch_later_step(const site *s) {
    rewriter *r = &s->p->c.r;
    int64_t step_bytes = (int64_t)s->old->access.stride_bytes * s->lanes;
    if (s->old->access.space != IR_GLOBAL || step_bytes < 2 * CPU_LINE_BYTES ||
        !is_in_long_step(s->old))
        return;
    ir_function *hint = ir_builtin(&r->b, "prefetch_line");
    ir_node *start = ir_binary(&r->b, IR_PTR_ADD, rewrite_value(r, ir_arg(s->old, IR_POINTER)),
                               rewrite_value(r, ir_arg(s->old, IR_OFFSET)));
    for (int64_t at = 0; at < step_bytes; at += CPU_LINE_BYTES) {
        int64_t ahead_bytes = s->old->access.displacement_bytes + STEPS_AHEAD * step_bytes + at;
        ir_call(&r->b, hint, IR_LIST(ir_binary_const(&r->b, IR_PTR_ADD, start, ahead_bytes)), NULL,
                0);
    }
}

static void load_strided(const site *s) {
    chunks c = plan_chunks(s);
    prefetch_later_step(s);
    ir_list loaded = ir_list_new(s->p->c.r.b.memory, (c.total + c.size - 1) / c.size);
    for (uint32_t i = 0; i < loaded.count; i++)
        loaded.items[i] = move_chunk(s, c.lowest + chunk_start(c, i * c.size), c.size, NULL, NULL);
    if (is_dense_power_of_two(s, c))
        loaded = sort_halves(s, loaded);
    uint32_t count = s->lanes < s->piece.lanes ? s->lanes : s->piece.lanes;
    for (uint32_t component = 0; component < s->values.count; component++) {
        ir_list pieces = component_pieces(s, component);
        if (is_dense_power_of_two(s, c)) {
            ir_list taken = loaded;
            for (uint32_t bit = 0; taken.count > pieces.count; bit++)
                taken = take_alternate(s, taken, component >> bit & 1);
            s->p->c.pieces[s->values.items[component]->id] = taken;
            continue;
        }
        for (uint32_t piece = 0; piece < pieces.count; piece++) {
            origin origins[MAX_LANES] = {{0}};
            for (uint32_t i = 0; i < count; i++) {
                uint32_t element = (uint32_t)(c.step * (piece * count + i) - c.lowest) + component;
                origins[i] =
                    (origin){loaded.items[element / c.size], element - chunk_start(c, element)};
            }
            pieces.items[piece] = assemble(s, origins, count);
        }
    }
}

static void store_strided(const site *s) {
    chunks c = plan_chunks(s);
    if (is_dense_power_of_two(s, c)) {
        ir_list whole = interleave(s, 0, 1);
        for (uint32_t i = 0; i < whole.count; i++)
            move_chunk(s, i * c.size, c.size, NULL, whole.items[i]);
        return;
    }
    assert(s->values.count);
    ir_list *components = ARENA_ARRAY(s->p->c.r.b.memory, ir_list, s->values.count);
    for (uint32_t i = 0; i < s->values.count; i++)
        components[i] = component_pieces(s, i);
    for (uint32_t next = 0; next < c.total; next += c.size) {
        uint32_t start = chunk_start(c, next);
        origin origins[MAX_LANES] = {{0}};
        for (uint32_t i = 0; i < c.size; i++) {
            uint32_t lane = (start + i) / s->values.count;
            lane = c.step < 0 ? s->lanes - 1 - lane : lane;
            origins[i] =
                (origin){components[(start + i) % s->values.count].items[lane / s->piece.lanes],
                         lane % s->piece.lanes};
        }
        move_chunk(s, c.lowest + start, c.size, NULL, assemble(s, origins, c.size));
    }
}

/* An address for each lane. */

static void cut_scattered(const site *s) {
    ir_list offsets = registers_of(s->p, ir_arg(s->old, IR_OFFSET));
    if (offsets.items[0]->type.lanes != s->piece.lanes)
        offsets = registers_convert(s->p, IR_SEXT, IR_I64, offsets, s->lanes);
    ir_list masks = registers_masks(s->p, ir_arg(s->old, IR_ENABLED), s->kind, true);
    ir_list pieces = component_pieces(s, 0);
    for (uint32_t i = 0; i < pieces.count; i++) {
        ir_node *loaded = emit(s, is_load(s) ? IR_GATHER : IR_SCATTER, s->old->access,
                               offsets.items[i], masks.items[i], pieces.items[i]);
        if (loaded)
            pieces.items[i] = loaded;
    }
}

/* A table of bytes indexed by a byte. Offsets are signed, so they count from its middle. */
static void look_up_bytes(const site *s, ir_node *index) {
    ir_list indices = registers_of(s->p, index), pieces = component_pieces(s, 0);
    ir_list masks = registers_masks(s->p, ir_arg(s->old, IR_ENABLED), IR_I8, true);
    ir_access access = s->old->access;
    access.displacement_bytes += 128;
    for (uint32_t i = 0; i < pieces.count; i++)
        pieces.items[i] =
            emit(s, IR_GATHER, access, ir_binary_const(&s->p->c.r.b, IR_XOR, indices.items[i], 128),
                 masks.items[i], NULL);
}

/* Hardware gathers no less than a word. The aligned word around an element is on its page. */
static void gather_narrow(const site *s) {
    register_pass *p = s->p;
    ir_builder *b = &p->c.r.b;
    ir_node *pointer = rewrite_value(&p->c.r, ir_arg(s->old, IR_POINTER));
    ir_node *skew = ir_binary_const(
        b, IR_AND, ir_resize(b, IR_I32, ir_convert(b, IR_BITCAST, IR_I64, pointer), false), 3);
    ir_node *base = ir_binary(b, IR_PTR_ADD, pointer, ir_unary(b, IR_NEG, skew));
    ir_node *start = ir_binary_const(b, IR_ADD, skew, s->old->access.displacement_bytes);
    ir_list offsets = registers_of(p, ir_arg(s->old, IR_OFFSET));
    ir_list masks = registers_masks(p, ir_arg(s->old, IR_ENABLED), IR_I32, true);
    ir_access access = {.space = s->old->access.space, .align_bytes = 4};
    ir_list words = ir_list_new(b->memory, offsets.count);
    for (uint32_t i = 0; i < words.count; i++) {
        ir_node *offset = ir_binary(b, IR_ADD, offsets.items[i], start);
        ir_node *within = ir_binary_const(b, IR_AND, offset, 3);
        if (s->old->access.align_bytes <
            s->bytes) /* then it may need the next word too, and reads across both */
            within = ir_binary_const(b, IR_UMIN, within, 4 - s->bytes);
        ir_list args = IR_LIST(base, ir_binary(b, IR_SUB, offset, within), masks.items[i]);
        ir_node *word =
            ir_access_node(b, IR_GATHER, access, args, offset->type, 1)->results.items[0];
        words.items[i] = ir_binary(b, IR_USHR, word, ir_binary_const(b, IR_SHL, within, 3));
    }
    p->c.pieces[s->values.items[0]->id] = registers_convert(p, IR_TRUNC, s->kind, words, s->lanes);
}

void registers_access(register_pass *p, const ir_node *old) {
    ir_list values = ir_access_values(old);
    ir_type type = values.items[0]->type;
    site s = {
        p,     old, type.kind, registers_type(p, type.kind), type.lanes, ir_kind_bytes(type.kind),
        values};
    const ir_node *offset = ir_arg(old, IR_OFFSET);
    if (old->access.is_packed)
        store_packed(&s);
    else if (old->access.stride_bytes == (int32_t)s.bytes)
        cut_contiguous(&s);
    else if (old->access.stride_bytes)
        (is_load(&s) ? load_strided : store_strided)(&s);
    else if (s.bytes == 1 && offset->op == IR_ZEXT && ir_arg(offset, 0)->type.kind == IR_I8)
        look_up_bytes(&s, ir_arg(offset, 0));
    else
        (s.bytes >= 4 ? cut_scattered : gather_narrow)(&s);
}

/* Calls the prelude's loop for each register of offsets, which keeps the caller's code short. */
void registers_rows(register_pass *p, const ir_node *old) {
    ir_builder *b = &p->c.r.b;
    ir_node *pointer = ir_arg(old, IR_POINTER);
    ir_list offsets = registers_of(p, ir_arg(old, IR_OFFSET));
    ir_node *base =
        pointer->type.lanes == 1 ? rewrite_value(&p->c.r, pointer) : ir_int(b, IR_PTR, 0);
    ir_list starts = pointer->type.lanes == 1 ? IR_NONE : registers_of(p, pointer);
    if (starts.count)
        offsets = offsets.items[0]->type.kind == IR_I64
                      ? offsets
                      : registers_convert(p, IR_SEXT, IR_I64, offsets, pointer->type.lanes);
    ir_type type = offsets.items[0]->type;
    ir_function *loop =
        ir_builtin(b, arena_printf(b->memory, "%s%d_vu%u", ir_ops[old->op].spelling,
                                   old->access.stride_bytes, ir_kind_bits(type.kind)));
    ir_node *bits = registers_mask_bits(p, ir_arg(old, IR_ENABLED));
    ir_node *rows = rewrite_value(&p->c.r, ir_arg(old, IR_FIRST_VALUE));
    for (uint32_t i = 0; i < offsets.count; i++) {
        ir_node *own_bits =
            ir_binary_const(b, IR_AND, ir_binary_const(b, IR_USHR, bits, i * type.lanes),
                            ((int64_t)1 << type.lanes) - 1);
        ir_list args =
            IR_LIST(ir_binary_const(b, IR_PTR_ADD, base, old->access.displacement_bytes),
                    starts.count ? ir_binary(b, IR_ADD, starts.items[i], offsets.items[i])
                                 : offsets.items[i],
                    own_bits,
                    ir_binary_const(b, IR_PTR_ADD, rows,
                                    (int64_t)i * type.lanes * old->access.stride_bytes));
        ir_call(b, loop, args, NULL, 0);
    }
}
