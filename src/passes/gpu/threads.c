/* Maps a GPU's threads to work-items. A thread may take several, so that its accesses are 16 bytes
 * wide. In a kernel that cannot see its groups that looks like this:
 *
 *     if (all its items exist && the early tests pass) { the widened body }
 *     else for (each item that exists) { the original body }
 *
 * In a group, all items exist and must reach the barriers together, so there is only the widened
 * body, which makes its tests as it goes. */
#include "passes/gpu/leftovers.h"
#include "passes/widen.h"

typedef struct threader {
    widener w;
    gpu_layout *layout;
} threader;

static ir_node *ask(threader *t, ir_query what, uint32_t axis) {
    ir_builder *b = &t->w.f.r.b;
    bool is_zero = (what == IR_BOX_BEGIN && t->layout->is_whole) ||
                   (what == IR_GLOBAL_OFFSET && t->layout->has_no_offset);
    ir_node model = {.op = IR_QUERY,
                     .type = ir_scalar(t->layout->is_small ? IR_I32 : IR_I64),
                     .query = {what, axis}};
    if (t->layout->is_small) /* a grid overshoots by less than a block */
        model.facts.high =
            ((int64_t)1 << 30) / (what == IR_THREAD_ID && !axis ? t->layout->lanes : 1) + 1024;
    if (what == IR_BOX_BEGIN && !axis && !t->layout->uses_groups)
        model.facts.trailing_zeros = (uint32_t)__builtin_ctz(t->layout->lanes);
    if (what == IR_BOX_END && !axis && t->layout->has_round_rows)
        model.facts.trailing_zeros = (uint32_t)__builtin_ctz(t->layout->lanes);
    return is_zero ? ir_const(b, model.type, 0) : ir_emit(b, &model);
}

static uint32_t axis_count(const threader *t) {
    return t->layout->rank ? t->layout->rank : 3;
}

static position own_position(threader *t) {
    position at = {{0}};
    for (uint32_t axis = 0; axis < axis_count(t); axis++)
        at.axes[axis] = ir_binary_const(&t->w.f.r.b, IR_MUL, ask(t, IR_THREAD_ID, axis),
                                        axis ? 1 : t->layout->lanes);
    return at;
}

/* Binds the ids, and gives whether `count` items from there exist. */
static ir_node *enter_items(threader *t, position at, uint32_t count) {
    ir_builder *b = &t->w.f.r.b;
    ir_node *exist = t->layout->is_skewed
                         ? ir_binary(b, IR_SLE, ir_const(b, at.axes[0]->type, 0), at.axes[0])
                         : ir_int(b, IR_BOOL, 1);
    for (uint32_t axis = 0; axis < axis_count(t); axis++) {
        ir_node *index = ir_binary(b, IR_ADD, at.axes[axis], ask(t, IR_BOX_BEGIN, axis));

        widen_answer(&t->w, IR_GLOBAL_ID, axis,
                     ir_binary(b, IR_ADD, index, ask(t, IR_GLOBAL_OFFSET, axis)));
        ir_node *last = ir_binary_const(b, IR_ADD, index, axis ? 0 : count - 1);
        exist = ir_binary(b, IR_AND, exist, ir_binary(b, IR_ULT, last, ask(t, IR_BOX_END, axis)));
    }
    return exist;
}

static void run_item(threader *t, const ir_block *body, position at) {
    ir_begin_if(&t->w.f.r.b, enter_items(t, at, 1));
    rewrite_block(&t->w.f.r, body);
    ir_end_if(&t->w.f.r.b, IR_NONE);
}

/* Trip -1 is the shared item. */
static void run_leftovers(threader *t, const ir_block *body, position own, leftovers left) {
    ir_builder *b = &t->w.f.r.b;
    ir_kind kind = own.axes[0]->type.kind;
    ir_node *end = ir_ternary(b, IR_SELECT, left.has_own, ir_int(b, kind, t->layout->lanes),
                              ir_int(b, kind, 0));
    ir_begin_if(b, ir_unary(b, IR_UNLIKELY, ir_binary(b, IR_OR, left.has_own, left.has_shared)));
    ir_node *loop = ir_begin_loop(b, IR_LIST(ir_convert(b, IR_SEXT, kind, left.has_shared)));
    ir_node *trip = loop->blocks->params.items[0];
    loop->unroll = 1;
    ir_break_if(b, ir_binary(b, IR_SLE, end, trip), IR_NONE);
    ir_node *is_shared = ir_binary(b, IR_AND, left.has_shared, ir_binary_const(b, IR_SLT, trip, 0));
    own.axes[0] = ir_binary(b, IR_ADD, own.axes[0], trip);
    for (uint32_t axis = 0; axis < axis_count(t); axis++)
        own.axes[axis] =
            ir_ternary(b, IR_SELECT, is_shared, left.shared.axes[axis], own.axes[axis]);
    run_item(t, body, own);
    ir_end_loop(b, IR_LIST(ir_binary_const(b, IR_ADD, trip, 1)));
    ir_end_if(b, IR_NONE);
}

/* The store to align: the one with the narrowest stride, and of its fields the first. */
static const ir_node *find_anchor(const uniformity *shapes, const ir_block *body) {
    const ir_node *anchor = NULL;
    uint32_t narrowest = GPU_ACCESS_BYTES;
    IR_EACH_NESTED (node, body) {
        if (node->op != IR_STORE)
            continue;
        shape address = uniformity_of_address(shapes, node);
        uint32_t piece = gpu_widest_piece((uint64_t)address.stride);
        bool is_earlier = anchor && ir_arg(node, IR_OFFSET) == ir_arg(anchor, IR_OFFSET) &&
                          node->access.displacement_bytes < anchor->access.displacement_bytes;
        if (address.kind == SHAPE_LINEAR && !address.is_late &&
            !uniformity_shape(shapes, ir_arg(node, IR_POINTER)).is_late &&
            (piece < narrowest || is_earlier)) {
            anchor = node;
            narrowest = piece;
        }
    }
    return anchor;
}

/* By how many items to move the threads of this row back, so that they store whole aligned blocks.
 */
static ir_node *row_skew(threader *t, const ir_block *body, position row) {
    ir_builder *b = &t->w.f.r.b;
    ir_type type = row.axes[0]->type;
    row.axes[0] = ir_const(b, type, 0);
    enter_items(t, row, 1);
    widen_prepare(&t->w, body, t->layout->lanes, true);
    const ir_node *anchor = find_anchor(&t->w.f.shapes, body);
    if (!anchor)
        return row.axes[0];
    int64_t stride = uniformity_of_address(&t->w.f.shapes, anchor).stride;
    ir_node *pointer = widen_first(&t->w, ir_arg(anchor, IR_POINTER));
    ir_node *address = ir_resize(b, IR_I32, widen_first(&t->w, ir_arg(anchor, IR_OFFSET)), false);
    if (gpu_pointer_alignment(pointer, t->layout) < GPU_ACCESS_BYTES)
        address =
            ir_binary(b, IR_ADD, address,
                      ir_resize(b, IR_I32, ir_convert(b, IR_BITCAST, IR_I64, pointer), false));
    address = ir_binary_const(b, IR_ADD, address,
                              anchor->access.displacement_bytes - (stride < 0 ? stride : 0));
    int64_t piece = gpu_widest_piece((uint64_t)stride), odd = stride / piece % GPU_ACCESS_BYTES;
    ir_node *excess = ir_binary_const(b, IR_AND, address, piece * t->layout->lanes - 1);
    /* Modulo 16, an odd number's cube is its inverse. */
    ir_node *skew =
        ir_binary_const(b, IR_MUL, ir_binary_const(b, IR_UDIV, excess, piece), odd * odd * odd);
    return ir_resize(b, type.kind, ir_binary_const(b, IR_AND, skew, t->layout->lanes - 1), false);
}

/* Whether threads at the ends of rows may be unable to take their items together. */
static bool has_edges(const threader *t, const ir_node *tests) {
    return t->layout->rank > 1 &&
           (t->layout->is_skewed || !t->layout->has_round_rows || !ir_is_const(tests, 1));
}

static void run_widened(threader *t, const ir_block *body) {
    ir_builder *b = &t->w.f.r.b;
    position own = own_position(t);
    ir_node *skew = row_skew(t, body, own);
    t->layout->is_skewed = !ir_is_const(skew, 0);
    own.axes[0] = ir_binary(b, IR_SUB, own.axes[0], skew);
    position first = own;
    if (t->layout->is_skewed)
        first.axes[0] = ir_binary_const(b, IR_SMAX, own.axes[0], 0);
    ir_node *has_any = enter_items(t, first, 1);
    ir_node *has_all = enter_items(t, own, t->layout->lanes);
    ir_node *tests = widen_prepare(&t->w, body, t->layout->lanes, true);
    ir_node *is_common = ir_binary(b, IR_AND, has_all, tests);
    leftovers left = {ir_binary(b, IR_AND, has_any, ir_unary(b, IR_NOT, is_common)),
                      ir_int(b, IR_BOOL, 0), own};
    if (has_edges(t, tests))
        left = leftovers_share(b, t->layout, own, left.has_own);
    ir_begin_if(b, is_common);
    widen_block(&t->w, body, ir_int(b, IR_BOOL, 1));
    ir_end_if(b, IR_NONE);
    if (!ir_is_const(ir_binary(b, IR_OR, left.has_own, left.has_shared), 0))
        run_leftovers(t, body, own, left);
}

static void run_in_group(threader *t, const ir_block *body) {
    ir_builder *b = &t->w.f.r.b;
    uint32_t lanes = t->layout->lanes;
    ir_node *thread = ir_emit(b, &(ir_node){.op = IR_QUERY,
                                            .type = ir_scalar(IR_I32),
                                            .query = {IR_LOCAL_ID, 0},
                                            .facts.high = t->layout->local_size[0] / lanes - 1});
    widen_answer(&t->w, IR_LOCAL_ID, 0,
                 t->layout->local_size[0] == lanes ? ir_int(b, IR_I32, 0)
                                                   : ir_binary_const(b, IR_MUL, thread, lanes));
    widen_prepare(&t->w, body, lanes, false);
    widen_block(&t->w, body, ir_int(b, IR_BOOL, 1));
    IR_EACH (node, &b->function->body) {
        if (node->op != IR_SLOT)
            continue;
        node->object.size_bytes += -node->object.size_bytes % GPU_ACCESS_BYTES;
        if (node->object.align_bytes < GPU_ACCESS_BYTES)
            node->object.align_bytes = GPU_ACCESS_BYTES;
    }
}

static bool visit(rewriter *r, ir_node *old) {
    if (old->op == IR_QUERY && old->query.what == IR_GROUP_ID) {
        ir_node *begin = ir_resize(&r->b, old->type.kind,
                                   ask((threader *)r, IR_BOX_BEGIN, old->query.axis), false);
        rewrite_bind(r, old, ir_binary(&r->b, IR_ADD, ir_emit(&r->b, old), begin));
    }
    if (old->op != IR_QUERY)
        return false;
    const gpu_layout *layout = ((threader *)r)->layout;
    bool is_lane = layout->lanes > 1 && old->query.what == IR_LOCAL_ID && !old->query.axis;
    return is_lane || old->query.what == IR_GLOBAL_ID || old->query.what == IR_GROUP_ID;
}

ir_function *pass_gpu_threads(arena *memory, const ir_function *function, gpu_layout *layout) {
    threader t = {.w.f.r.visit = visit, .w.is_for_threads = true, .layout = layout};
    widen_begin(&t.w, memory, function, gpu_lane_id(layout));
    IR_EACH (node, &function->body)
        if (node->op == IR_QUERY || ir_is_argument_load(node))
            rewrite_node(&t.w.f.r, node);
    if (layout->uses_groups && layout->lanes > 1)
        run_in_group(&t, &function->body);
    else if (layout->uses_groups)
        rewrite_block(&t.w.f.r, &function->body);
    else if (layout->lanes > 1)
        run_widened(&t, &function->body);
    else
        run_item(&t, &function->body, own_position(&t));
    return rewrite_end(&t.w.f.r, function);
}
