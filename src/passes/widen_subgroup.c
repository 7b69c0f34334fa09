/* Widens what the lanes do together as one subgroup: shuffles, and the store that packs values,
 *
 *     if (keep)
 *         to[sub_group_ballot_exclusive_scan(sub_group_ballot(keep))] = value; */
#include "ir/fold.h"
#include "passes/widen.h"

enum {
    MAX_DEPTH = 12,
    MAX_IDS = 1024,
};

/* Evaluates a pure function of the lane's id alone, and notes in `id_count` how many ids exist. */
static bool value_at(const widener *w, const ir_node *old, uint64_t id, uint32_t depth,
                     uint64_t *id_count, uint64_t *bits) {
    const lane_id lane = w->f.shapes.lane;
    *bits = old->op == IR_CONST ? old->bits : id;
    if (old->op == IR_QUERY && old->query.what == lane.what && old->query.axis == lane.axis) {
        *id_count = (uint64_t)old->facts.high + 1;
        return *id_count && *id_count <= MAX_IDS;
    }
    if (!old->args.count || !ir_has_flag(old, IR_PURE) || depth == MAX_DEPTH)
        return old->op == IR_CONST;
    uint64_t operands[3] = {0};
    for (uint32_t i = 0; i < old->args.count; i++)
        if (!value_at(w, ir_arg(old, i), id, depth + 1, id_count, &operands[i]))
            return false;
    return ir_evaluate(old, operands, bits);
}

/* False unless each lane has a fixed value, the same in every subgroup. */
static bool find_pattern(const widener *w, const ir_node *old, uint64_t pattern[MAX_LANES]) {
    uint64_t id_count = 0, bits = 0;
    for (uint64_t id = 0; id < w->f.lanes || id < id_count; id++) {
        if (!value_at(w, old, id, 0, &id_count, &bits) ||
            (id >= w->f.lanes && bits != pattern[id % w->f.lanes]))
            return false;
        pattern[id % w->f.lanes] = bits;
    }
    return true;
}

static void shuffle_through_memory(widener *w, const ir_node *old) {
    ir_builder *b = &w->f.r.b;
    uint32_t bytes = ir_kind_bytes(old->type.kind);
    ir_node *slot = ir_slot(b, (ir_object){IR_PRIVATE, bytes * w->f.lanes, bytes}, NULL);
    ir_node *all = ir_const(b, w->f.mask->type, 1);
    ir_access access = {.space = IR_PRIVATE, .align_bytes = bytes, .stride_bytes = (int32_t)bytes};
    ir_access_node(b, IR_STORE, access,
                   IR_LIST(slot, ir_int(b, IR_I32, 0), all, widen_vector(w, ir_arg(old, 0))),
                   old->type, 0);

    ir_node *source =
        ir_binary_const(b, IR_AND, rewrite_value(&w->f.r, ir_arg(old, 1)), w->f.lanes - 1);
    ir_type type = {old->type.kind, source->type.lanes};
    access.stride_bytes = 0;
    ir_list args = IR_LIST(slot, ir_binary_const(b, IR_MUL, source, bytes),
                           ir_const(b, (ir_type){IR_BOOL, type.lanes}, 1));
    rewrite_bind(&w->f.r, old, ir_access_node(b, IR_LOAD, access, args, type, 1)->results.items[0]);
}

void widen_shuffle(widener *w, const ir_node *old) {
    ir_builder *b = &w->f.r.b;
    uint64_t pattern[MAX_LANES] = {0};
    if (uniformity_is_uniform(&w->f.shapes, old) || !find_pattern(w, ir_arg(old, 1), pattern)) {
        shuffle_through_memory(w, old);
        return;
    }
    uint8_t picks[MAX_LANES] = {0};
    for (uint32_t lane = 0; lane < w->f.lanes; lane++)
        picks[lane] = (uint8_t)(pattern[lane] % w->f.lanes);
    ir_node *value = widen_vector(w, ir_arg(old, 0));
    rewrite_bind(&w->f.r, old, ir_permute(b, value, value, picks));
}

static bool is_resize(const ir_node *old) {
    return (old->op == IR_ZEXT || old->op == IR_SEXT || old->op == IR_TRUNC) &&
           ir_is_int(ir_arg(old, 0)->type.kind);
}

/* If `old` counts the bits of a uniform value that lie below the lane, that value. */
static ir_node *ranked_bits(const widener *w, const ir_node *old) {
    while (is_resize(old))
        old = ir_arg(old, 0);
    if (old->op != IR_POPCOUNT || ir_arg(old, 0)->op != IR_AND)
        return NULL;
    const ir_node *both = ir_arg(old, 0);
    const uint32_t side = uniformity_is_uniform(&w->f.shapes, ir_arg(both, 0)) ? 0 : 1;
    uint64_t below[MAX_LANES] = {0};
    if (!uniformity_is_uniform(&w->f.shapes, ir_arg(both, side)) ||
        !find_pattern(w, ir_arg(both, 1 - side), below))
        return NULL;
    for (uint32_t lane = 0; lane < w->f.lanes; lane++)
        if (below[lane] != (UINT64_C(1) << lane) - 1)
            return NULL;
    return ir_arg(both, side);
}

/* The offset of the lowest lane, if each has that plus its rank among `bits` times `bytes`. */
static ir_node *packed_offset(widener *w, ir_node *offset, uint32_t bytes, ir_node **bits) {
    ir_builder *b = &w->f.r.b;
    for (uint32_t side = 0; offset->op == IR_ADD && side < 2; side++) {
        if (!uniformity_is_uniform(&w->f.shapes, ir_arg(offset, side)))
            continue;
        ir_node *rest = packed_offset(w, ir_arg(offset, 1 - side), bytes, bits);
        return rest ? ir_binary(b, IR_ADD, widen_first(w, ir_arg(offset, side)), rest) : NULL;
    }
    if (offset->op == IR_MUL && ir_is_const(ir_arg(offset, 1), bytes)) {
        ir_node *index = packed_offset(w, ir_arg(offset, 0), 1, bits);
        return index ? ir_binary_const(b, IR_MUL, index, bytes) : NULL;
    }
    *bits = bytes == 1 ? ranked_bits(w, offset) : NULL;
    return *bits ? ir_int(b, offset->type.kind, 0) : NULL;
}

ir_node *widen_packed_store(widener *w, const ir_node *old) {
    ir_builder *b = &w->f.r.b;
    ir_node *pointer = ir_arg(old, IR_POINTER), *bits = NULL;
    if (old->op != IR_STORE || ir_access_values(old).count > 1 || old->access.is_volatile ||
        w->f.shapes.lane.what != IR_LOCAL_ID || !uniformity_is_uniform(&w->f.shapes, pointer))
        return NULL;
    ir_node *value = ir_arg(old, IR_FIRST_VALUE);
    ir_access access = old->access;
    access.stride_bytes = (int32_t)ir_kind_bytes(value->type.kind);
    access.is_packed = true;
    ir_node *offset =
        packed_offset(w, ir_arg(old, IR_OFFSET), (uint32_t)access.stride_bytes, &bits);
    if (!offset)
        return NULL;
    ir_node *fits = ir_binary(b, IR_EQ, ir_resize(b, IR_I64, widen_first(w, bits), false),
                              ir_apply(b, IR_MASK_BITS, ir_scalar(IR_I64), w->f.mask));
    ir_begin_if(b, fits);
    ir_access_node(b, IR_STORE, access,
                   IR_LIST(widen_first(w, pointer), offset, w->f.mask, widen_vector(w, value)),
                   (ir_type){value->type.kind, w->f.lanes}, 0);
    ir_end_if(b, IR_NONE);
    return fits;
}
