/* Maps a GPU's threads to work-items. A kernel that cannot see its groups may give each thread
 * several items, so that its accesses are 16 bytes wide:
 *
 *     if (all its items exist && the early tests pass) { the widened body }
 *     else for (each item that exists) { the original body }
 *
 * In an image each row has a thread at either end whose tests fail, and its whole subgroup would
 * wait for that loop. So the subgroup shares out the items of two such threads, one item each. */
#include "passes/gpu/gpu.h"
#include "passes/widen.h"

typedef struct threader {
    widener w;
    const gpu_layout *layout;
} threader;

static ir_node *ask(threader *t, ir_query what, uint32_t axis) {
    ir_builder *b = &t->w.f.r.b;
    bool is_zero = (what == IR_BOX_BEGIN && t->layout->is_whole) ||
                   (what == IR_GLOBAL_OFFSET && t->layout->has_no_offset) ||
                   (what == IR_SKEW && t->layout->anchor_param < 0);
    ir_node model = {.op = IR_QUERY,
                     .type = ir_scalar(t->layout->is_small ? IR_I32 : IR_I64),
                     .query = {what, axis}};
    if (t->layout->is_small) /* a grid overshoots by less than a block */
        model.facts.high =
            ((int64_t)1 << 30) / (what == IR_THREAD_ID && !axis ? t->layout->lanes : 1) + 1024;
    if (what == IR_BOX_BEGIN && !axis)
        model.facts.trailing_zeros = (uint32_t)__builtin_ctz(t->layout->lanes);
    return is_zero ? ir_const(b, model.type, 0) : ir_emit(b, &model);
}

static uint32_t axis_count(const threader *t) {
    return t->layout->rank ? t->layout->rank : 3;
}

/* A place in the grid; along x, in items before the skew. */
typedef struct position {
    ir_node *axes[3];
} position;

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
    ir_node *exist = ir_binary(b, IR_ULE, ask(t, IR_SKEW, 0), at.axes[0]);
    for (uint32_t axis = 0; axis < axis_count(t); axis++) {
        ir_node *index = ir_binary(b, IR_ADD, at.axes[axis], ask(t, IR_BOX_BEGIN, axis));
        index = axis ? index : ir_binary(b, IR_SUB, index, ask(t, IR_SKEW, 0));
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

/* The items that a thread runs one at a time. */
typedef struct leftovers {
    ir_node *has_own, *has_shared;
    position shared;
} leftovers;

/* The subgroup's first `lanes` threads take the items of its lowest thread that has leftovers, and
 * the next as many those of its highest. This comes before any branch, where a subgroup is whole.
 */
static leftovers share_leftovers(threader *t, position own, ir_node *has_own) {
    ir_builder *b = &t->w.f.r.b;
    uint32_t lanes = t->layout->lanes;
    int64_t helpers = ((int64_t)1 << 2 * lanes) - 1;
    ir_node *lane = ir_emit(b, &(ir_node){.op = IR_QUERY,
                                          .type = ir_scalar(IR_I32),
                                          .query = {IR_LANE, 0},
                                          .facts.high = MAX_LANES - 1});
    ir_node *can_help = ir_binary_const(
        b, IR_EQ, ir_binary_const(b, IR_AND, ir_ballot(b, ir_int(b, IR_BOOL, 1)), helpers),
        helpers);
    ir_node *wanting =
        ir_resize(b, IR_I32, ir_ballot(b, ir_binary(b, IR_AND, has_own, can_help)), false);
    ir_node *lowest = ir_unary(b, IR_CTZ, wanting);
    ir_node *highest = ir_binary(b, IR_SUB, ir_int(b, IR_I32, 31), ir_unary(b, IR_CLZ, wanting));
    ir_node *takes_lowest = ir_binary_const(b, IR_ULT, lane, lanes);
    ir_node *source =
        ir_binary_const(b, IR_AND, ir_ternary(b, IR_SELECT, takes_lowest, lowest, highest), 31);

    leftovers left = {0};
    ir_node *is_served =
        ir_binary(b, IR_OR, ir_binary(b, IR_EQ, lane, lowest), ir_binary(b, IR_EQ, lane, highest));
    ir_node *is_wanted = ir_binary_const(b, IR_NE, wanting, 0);
    left.has_own = ir_binary(b, IR_AND, has_own,
                             ir_unary(b, IR_NOT, ir_binary(b, IR_AND, is_wanted, is_served)));
    ir_node *takes_highest = ir_binary(b, IR_AND, ir_binary_const(b, IR_ULT, lane, 2 * lanes),
                                       ir_binary(b, IR_NE, lowest, highest));
    left.has_shared =
        ir_binary(b, IR_AND, is_wanted, ir_binary(b, IR_OR, takes_lowest, takes_highest));
    for (uint32_t axis = 0; axis < axis_count(t); axis++)
        left.shared.axes[axis] = ir_shuffle(b, own.axes[axis], source);
    left.shared.axes[0] = ir_binary(
        b, IR_ADD, left.shared.axes[0],
        ir_resize(b, own.axes[0]->type.kind, ir_binary_const(b, IR_AND, lane, lanes - 1), false));
    return left;
}

/* Trip -1 is the shared item. */
static void run_leftovers(threader *t, const ir_block *body, position own, leftovers left) {
    ir_builder *b = &t->w.f.r.b;
    ir_kind kind = own.axes[0]->type.kind;
    ir_node *end = ir_ternary(b, IR_SELECT, left.has_own, ir_int(b, kind, t->layout->lanes),
                              ir_int(b, kind, 0));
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
}

static void run_widened(threader *t, const ir_block *body) {
    ir_builder *b = &t->w.f.r.b;
    position own = own_position(t);
    ir_node *has_any = t->layout->anchor_param < 0 ? enter_items(t, own, 1) : ir_int(b, IR_BOOL, 1);
    ir_node *is_common = enter_items(t, own, t->layout->lanes);
    is_common = ir_binary(b, IR_AND, is_common, widen_prepare(&t->w, body, t->layout->lanes, true));
    leftovers left = {ir_binary(b, IR_AND, has_any, ir_unary(b, IR_NOT, is_common)),
                      ir_int(b, IR_BOOL, 0), own};
    if (t->layout->rank > 1 && t->layout->subgroup_items >= 2 * t->layout->lanes)
        left = share_leftovers(t, own, left.has_own);
    ir_begin_if(b, is_common);
    widen_block(&t->w, body, ir_int(b, IR_BOOL, 1));
    ir_end_if(b, IR_NONE);
    run_leftovers(t, body, own, left);
}

static bool visit(rewriter *r, ir_node *old) {
    if (old->op == IR_QUERY && old->query.what == IR_GROUP_ID) {
        ir_node *begin = ir_resize(&r->b, old->type.kind,
                                   ask((threader *)r, IR_BOX_BEGIN, old->query.axis), false);
        rewrite_bind(r, old, ir_binary(&r->b, IR_ADD, ir_emit(&r->b, old), begin));
    }
    return old->op == IR_QUERY &&
           (old->query.what == IR_GLOBAL_ID || old->query.what == IR_GROUP_ID);
}

ir_function *pass_gpu_threads(arena *memory, const ir_function *function,
                              const gpu_layout *layout) {
    threader t = {.w.f.r.visit = visit, .layout = layout};
    widen_begin(&t.w, memory, function, (lane_id){IR_GLOBAL_ID, 0});
    IR_EACH (node, &function->body)
        if (node->op == IR_QUERY || ir_is_argument_load(node))
            rewrite_node(&t.w.f.r, node);
    if (layout->uses_groups)
        rewrite_block(&t.w.f.r, &function->body);
    else if (layout->lanes > 1)
        run_widened(&t, &function->body);
    else
        run_item(&t, &function->body, own_position(&t));
    return rewrite_end(&t.w.f.r, function);
}
