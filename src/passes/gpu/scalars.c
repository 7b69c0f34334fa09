/* Cuts lanes into scalars for a GPU, whose registers hold one word. The builder then shares what
 * lanes have in common, and pass_merge() joins their accesses again. */
#include "passes/access.h"
#include "passes/gpu/gpu.h"
#include "passes/pieces.h"

enum {
    MAX_SEPARATE_TESTS = 2,
    MAX_MASK_DEPTH = 8
};

typedef struct scalar_pass {
    cutter c;
    const gpu_layout *layout;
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

/* The accesses of some of a thread's lanes. What they give is a list: by lane, then by component.
 */
typedef struct lane_access {
    cutter *c;
    ir_node *old;
    uint32_t lanes, count;
    bool has_even_mask;
} lane_access;

static ir_list outcome_of(ir_node **access) {
    return (*access)->op == IR_ATOMIC ? (ir_list){access, 1} : (*access)->results;
}

static ir_node *enabled(const lane_access *a, uint32_t lane) {
    return lane_of(a->c, ir_arg(a->old, IR_ENABLED), lane);
}

static void access_lane(const lane_access *a, uint32_t lane, ir_list outcome) {
    ir_builder *b = &a->c->r.b;
    ir_access access = a->old->access;
    access.displacement_bytes += (int32_t)lane * access.stride_bytes;
    access.stride_bytes = 0;
    ir_list args = ir_list_new(b->memory, a->old->args.count);
    for (uint32_t i = 0; i < args.count; i++)
        args.items[i] =
            i == IR_ENABLED ? ir_int(b, IR_BOOL, 1) : lane_of(a->c, ir_arg(a->old, i), lane);
    ir_type type = ir_scalar(ir_access_values(a->old).items[0]->type.kind);
    ir_node *made = ir_access_node(b, a->old->op, access, args, type, a->old->results.count);
    for (uint32_t i = 0; i < a->count; i++)
        outcome.items[lane * a->count + i] = outcome_of(&made).items[i];
}

static ir_list zero_outcome(const lane_access *a) {
    ir_list zeros = ir_list_new(a->c->r.b.memory, a->lanes * a->count);
    for (uint32_t i = 0; i < zeros.count; i++)
        zeros.items[i] = ir_int(&a->c->r.b, ir_access_values(a->old).items[0]->type.kind, 0);
    return zeros;
}

static bool is_first_with_test(const lane_access *a, uint32_t lane) {
    uint32_t first = 0;
    while (enabled(a, first) != enabled(a, lane))
        first++;
    return first == lane && !ir_is_const(enabled(a, lane), 0);
}

/* One branch for the lanes that have the same condition, or with `are_all_enabled` none. */
static ir_list access_lanes(const lane_access *a, bool are_all_enabled) {
    ir_builder *b = &a->c->r.b;
    ir_list outcome = zero_outcome(a);
    for (uint32_t lane = 0; lane < a->lanes; lane++) {
        if (!is_first_with_test(a, lane))
            continue;
        bool is_tested = !are_all_enabled && enabled(a, lane)->op != IR_CONST;
        ir_list before = outcome;
        outcome = ir_list_new(b->memory, before.count);
        for (uint32_t i = 0; i < before.count; i++)
            outcome.items[i] = before.items[i];
        if (is_tested)
            ir_begin_if(b, enabled(a, lane));
        for (uint32_t other = lane; other < a->lanes; other++)
            if (enabled(a, other) == enabled(a, lane))
                access_lane(a, other, outcome);
        if (is_tested) {
            ir_else(b, outcome);
            outcome = ir_end_if(b, before);
        }
    }
    return outcome;
}

/* An access only runs if some lane is enabled, so a condition that all share holds. */
static ir_list access_masked(const lane_access *a) {
    ir_builder *b = &a->c->r.b;
    ir_node *all = ir_int(b, IR_BOOL, 1);
    uint32_t tests = 0;
    for (uint32_t lane = 0; lane < a->lanes; lane++) {
        if (is_first_with_test(a, lane)) {
            all = ir_binary(b, IR_AND, all, enabled(a, lane));
            tests++;
        }
    }
    if (tests <= MAX_SEPARATE_TESTS || !a->old->access.stride_bytes || a->old->op == IR_ATOMIC)
        return access_lanes(a, tests == 1);
    ir_node *some_not = ir_unary(b, IR_NOT, all);
    ir_begin_if(b, a->has_even_mask ? ir_unary(b, IR_UNLIKELY, some_not) : some_not);
    ir_else(b, access_lanes(a, false));
    return ir_end_if(b, access_lanes(a, true));
}

/* Whether a mask comes from the ids, so that few threads have lanes on both sides of it. */
static bool is_even(const ir_node *mask, uint32_t depth) {
    if (mask->type.lanes == 1 || mask->op == IR_CONST)
        return true;
    bool is_so = depth && ir_has_flag(mask, IR_PURE);
    for (uint32_t i = 0; is_so && i < mask->args.count; i++)
        is_so = is_even(ir_arg(mask, i), depth - 1);
    return is_so;
}

/* Some lane is enabled, so the aligned block that holds all lanes is safe to read. */
static bool reads_one_block(const ir_node *old, const gpu_layout *layout, uint32_t lanes) {
    int32_t stride = old->access.stride_bytes;
    int32_t first =
        old->access.displacement_bytes + (stride < 0 ? stride * (int32_t)(lanes - 1) : 0);
    int32_t span = (stride < 0 ? -stride : stride) * (int32_t)(lanes - 1) + access_end(old) -
                   old->access.displacement_bytes;
    uint32_t block = gpu_widest_piece(gpu_pointer_alignment(ir_arg(old, IR_POINTER), layout) |
                                      gpu_offset_alignment(ir_arg(old, IR_OFFSET)));
    return old->op == IR_LOAD && stride &&
           ((uint32_t)first & (block - 1)) + (uint32_t)span <= block;
}

static void cut_access(cutter *c, ir_node *old) {
    ir_list values = outcome_of(&old);
    lane_access a = {c, old, ir_access_values(old).items[0]->type.lanes, values.count,
                     is_even(ir_arg(old, IR_ENABLED), MAX_MASK_DEPTH)};
    ir_list outcome = reads_one_block(old, ((scalar_pass *)c)->layout, a.lanes)
                          ? access_lanes(&a, true)
                          : access_masked(&a);
    for (uint32_t i = 0; i < outcome.count; i++)
        bind_lane(c, values.items[i % a.count], i / a.count, outcome.items[i]);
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
        if (lanes.items[i] != lanes.items[i - 1])
            any = ir_binary(&c->r.b, IR_OR, any, lanes.items[i]);
    return any;
}

static bool visit(rewriter *r, ir_node *old) {
    cutter *c = (cutter *)r;
    if (pieces_control(c, old) || old->op == IR_SPLAT || old->op == IR_RAMP)
        return true;
    if (!pieces_has_lanes(old))
        return false;
    if (ir_is_access(old))
        cut_access(c, old);
    else if (old->op == IR_ANY_LANE)
        rewrite_bind(r, old, any_lane(c, ir_arg(old, 0)));
    else
        cut_lanewise(c, old);
    return true;
}

ir_function *pass_scalars(arena *memory, const ir_function *function, const gpu_layout *layout) {
    scalar_pass p = {{.r.visit = visit, .piece_type = piece_type, .pieces_of = pieces_of}, layout};
    return pieces_rewrite(&p.c, memory, function);
}
