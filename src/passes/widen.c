/* Widens values: lane 0 of linear ones, the tests that make them linear, and their vectors. */
#include "passes/widen.h"

static shape shape_of(const widener *w, const ir_node *old) {
    return uniformity_shape(&w->f.shapes, old);
}

ir_node *widen_first(widener *w, ir_node *old) {
    return old->op == IR_CONST ? rewrite_value(&w->f.r, old) : w->f.r.map[old->id];
}

static ir_node *last_lane(widener *w, ir_node *old) {
    uint64_t distance = (uint64_t)shape_of(w, old).stride * (w->f.lanes - 1);
    return distance ? ir_binary_const(&w->f.r.b, IR_ADD, widen_first(w, old), (int64_t)distance)
                    : widen_first(w, old);
}

/* The operation of `old` on other operands. */
static ir_node *apply_to(widener *w, const ir_node *old,
                         ir_node *(*operand)(widener *, ir_node *)) {
    ir_node *args[3] = {0};
    for (uint32_t i = 0; i < old->args.count; i++)
        args[i] = operand(w, ir_arg(old, i));
    ir_node model = *old;
    model.args.items = args;
    return ir_emit(&w->f.r.b, &model);
}

/* Built where it is first needed, which is often only the rare branch of an access. */
ir_node *widen_vector(widener *w, ir_node *old) {
    ir_builder *b = &w->f.r.b;
    shape s = shape_of(w, old);
    if (s.kind != SHAPE_LINEAR)
        return ir_splat(b, widen_first(w, old), w->f.lanes);
    ir_node **vector = &w->vectors[old->id];
    if (*vector && ir_is_visible(b, *vector))
        return *vector;
    if (s.is_guarded)
        return *vector = apply_to(w, old, widen_vector);
    return *vector = ir_binary(b, IR_ADD, widen_first(w, old),
                               ir_ramp(b, (ir_type){old->type.kind, w->f.lanes}, 0, s.stride));
}

/* Tests. */

static uint32_t moving_side(const widener *w, const ir_node *old) {
    uint32_t first = old->op == IR_SELECT;
    return shape_of(w, ir_arg(old, first)).stride ? first : first + 1;
}

static ir_node *lowest_lane(widener *w, ir_node *old) {
    return shape_of(w, old).stride > 0 ? widen_first(w, old) : last_lane(w, old);
}

static ir_node *highest_lane(widener *w, ir_node *old) {
    return shape_of(w, old).stride > 0 ? last_lane(w, old) : widen_first(w, old);
}

static bool is_extreme(const ir_node *old) {
    return old->op == IR_SMIN || old->op == IR_UMIN || old->op == IR_SMAX || old->op == IR_UMAX;
}

static ir_node *test_no_wrap(widener *w, const ir_node *old) {
    ir_node *moving = ir_arg(old, moving_side(w, old));
    bool is_signed = ir_has_flag(old, IR_SIGNED);
    if (uniformity_cannot_wrap(moving, is_signed))
        return ir_int(&w->f.r.b, IR_BOOL, 1);
    return ir_binary(&w->f.r.b, is_signed ? IR_SLE : IR_ULE, lowest_lane(w, moving),
                     highest_lane(w, moving));
}

static ir_node *test_ends(widener *w, ir_node *old) {
    ir_builder *b = &w->f.r.b;
    ir_node *moving = ir_arg(old, moving_side(w, old));
    ir_node *fixed = widen_first(w, ir_arg(old, 1 - moving_side(w, old)));
    ir_op at_most = ir_has_flag(old, IR_SIGNED) ? IR_SLE : IR_ULE;
    if (old->op == IR_SMIN || old->op == IR_UMIN)
        return ir_binary(b, at_most, highest_lane(w, moving), fixed);
    if (is_extreme(old))
        return ir_binary(b, at_most, fixed, lowest_lane(w, moving));
    ir_node *at_last = apply_to(w, old, last_lane);
    if (old->type.kind == IR_BOOL)
        return ir_unary(b, IR_NOT, ir_binary(b, IR_XOR, at_last, widen_first(w, old)));
    ir_node *agrees = ir_binary(b, IR_EQ, at_last, last_lane(w, old));
    if (old->op != IR_AND)
        return agrees;
    ir_node *holes = ir_binary(b, IR_AND, fixed, ir_binary_const(b, IR_ADD, fixed, 1));
    return ir_binary(b, IR_AND, agrees, ir_binary_const(b, IR_EQ, holes, 0));
}

static ir_node *test_no_match(widener *w, const ir_node *old) {
    ir_builder *b = &w->f.r.b;
    ir_node *moving = ir_arg(old, moving_side(w, old));
    ir_node *fixed = widen_first(w, ir_arg(old, 1 - moving_side(w, old)));
    int64_t stride = shape_of(w, moving).stride;
    ir_node *span =
        ir_int(b, moving->type.kind, (stride < 0 ? -stride : stride) * (w->f.lanes - 1));
    return ir_binary(b, IR_ULT, span, ir_binary(b, IR_SUB, fixed, lowest_lane(w, moving)));
}

static ir_node *own_test(widener *w, ir_node *old) {
    ir_builder *b = &w->f.r.b;
    switch (shape_of(w, old).test) {
    case TEST_NO_WRAP: return test_no_wrap(w, old);
    case TEST_ENDS: return ir_binary(b, IR_AND, test_no_wrap(w, old), test_ends(w, old));
    case TEST_NO_MATCH: return test_no_match(w, old);
    case TEST_PICK: {
        ir_node *condition = widen_first(w, ir_arg(old, 0));
        return moving_side(w, old) == 1 ? condition : ir_unary(b, IR_NOT, condition);
    }
    default: return ir_int(b, IR_BOOL, 1);
    }
}

/* Binds lane 0 of a pure node that is uniform or linear, as it is when the tests pass. */
static void widen_linear(widener *w, ir_node *old) {
    ir_builder *b = &w->f.r.b;
    shape s = shape_of(w, old);
    if (s.test == TEST_NO_MATCH)
        rewrite_bind(&w->f.r, old, ir_int(b, IR_BOOL, old->op == IR_NE));
    else if (s.test == TEST_PICK || (s.test && is_extreme(old)))
        rewrite_bind(&w->f.r, old, widen_first(w, ir_arg(old, moving_side(w, old))));
    else
        rewrite_bind(&w->f.r, old, apply_to(w, old, widen_first));
    w->vectors[old->id] = NULL;
    if (!s.is_guarded)
        return;
    ir_node *guard = own_test(w, old);
    for (uint32_t i = 0; i < old->args.count; i++)
        if (shape_of(w, ir_arg(old, i)).is_guarded)
            guard = ir_binary(b, IR_AND, guard, w->guards[ir_arg(old, i)->id]);
    w->guards[old->id] = guard;
}

/* The rewriter's hooks. */

static bool is_linear_operation(const widener *w, const ir_node *old) {
    return ir_has_flag(old, IR_PURE) && old->op != IR_QUERY &&
           shape_of(w, old).kind != SHAPE_VARYING;
}

static ir_node *find(rewriter *r, ir_node *old) {
    widener *w = (widener *)r;
    return shape_of(w, old).kind == SHAPE_LINEAR ? widen_vector(w, old) : r->map[old->id];
}

static uint32_t lanes_of(rewriter *r, const ir_node *old) {
    const widener *w = (widener *)r;
    return uniformity_is_uniform(&w->f.shapes, old) ? 1 : w->f.lanes;
}

static void widen_call(widener *w, const ir_node *old) {
    ir_node model = *old;
    model.results = ir_list_new(w->f.r.b.memory, old->results.count);
    for (uint32_t i = 0; i < old->results.count; i++)
        model.results.items[i] =
            ir_const(&w->f.r.b, (ir_type){old->results.items[i]->type.kind, w->f.lanes}, 0);
    model.args = ir_list_new(w->f.r.b.memory, old->args.count + 1);
    for (uint32_t i = 0; i < model.args.count; i++)
        model.args.items[i] =
            i < old->args.count ? rewrite_value(&w->f.r, ir_arg(old, i)) : w->f.mask;
    rewrite_bind_all(&w->f.r, old->results, ir_emit(&w->f.r.b, &model)->results);
}

static bool visit(rewriter *r, ir_node *old) {
    widener *w = (widener *)r;
    if (is_linear_operation(w, old)) {
        widen_linear(w, old);
    } else if (ir_is_access(old)) {
        widen_access(w, old);
    } else if (old->op == IR_BALLOT) {
        ir_node *votes = ir_binary(&r->b, IR_AND, w->f.mask, widen_vector(w, ir_arg(old, 0)));
        rewrite_bind(r, old, ir_apply(&r->b, IR_MASK_BITS, old->type, votes));
    } else if (old->op == IR_SHUFFLE) {
        widen_shuffle(w, old);
    } else if (old->op == IR_LOOP && w->is_for_threads && widen_edge_loop(w, old)) {
        return true;
    } else if (old->op == IR_CALL) {
        widen_call(w, old);
    } else {
        return old->op == IR_QUERY || flatten_construct(&w->f, old);
    }
    return true;
}

void widen_begin(widener *w, arena *memory, const ir_function *old, lane_id lane) {
    w->old = old;
    w->f.vote = IR_ANY_LANE;
    w->f.shapes.lane = lane;
    w->vectors = ARENA_ARRAY(memory, ir_node *, old->node_count);
    w->guards = ARENA_ARRAY(memory, ir_node *, old->node_count);
    uniformity_begin(&w->f.shapes, memory, old);
    rewrite_begin(&w->f.r, memory, old);
}

void widen_answer(widener *w, ir_query what, uint32_t axis, ir_node *value) {
    IR_EACH (node, &w->old->body)
        if (node->op == IR_QUERY && node->query.what == what && node->query.axis == axis)
            rewrite_bind(&w->f.r, node, ir_resize(&w->f.r.b, node->type.kind, value, false));
}

ir_node *widen_prepare(widener *w, const ir_block *block, uint32_t lanes, bool assumes) {
    w->f.lanes = lanes;
    w->f.shapes.assumes_early_tests = assumes;
    uniformity_analyse(&w->f.shapes, block);
    IR_EACH (node, &w->old->body)
        w->vectors[node->id] = NULL;
    ir_node *passed = ir_int(&w->f.r.b, IR_BOOL, 1);
    IR_EACH_NESTED (node, block) {
        if (!assumes || !is_linear_operation(w, node) || shape_of(w, node).is_late)
            continue;
        widen_linear(w, node);
        passed = ir_binary(&w->f.r.b, IR_AND, passed, own_test(w, node));
    }
    return passed;
}

void widen_block(widener *w, const ir_block *block, ir_node *mask) {
    rewriter *r = &w->f.r;
    bool (*outer_visit)(rewriter *, ir_node *) = r->visit;
    r->visit = visit;
    r->find = find;
    r->lanes_of = lanes_of;
    w->f.mask = ir_splat(&r->b, mask, w->f.lanes);
    rewrite_block(r, block);
    r->visit = outer_visit;
    r->find = NULL;
    r->lanes_of = NULL;
}
