/* A shape describes every lane, enabled or not, so it does not depend on the branches around a
 * value. Only pure operations are ever linear. Loop parameters and results start as uniform and
 * become varying on evidence, until nothing changes. */
#include "passes/uniformity.h"

#include "passes/access.h"

/* Pieces shorter than this, as of `i % 3`, would fail their test nearly every time. */
enum {
    MIN_PIECE_ITEMS = 128,
    MAX_TESTED_STRIDE = 1 << 12,
    MAX_GUARDED_DEPTH = 32,
    MAX_SPARSE_STRIDE = 4, /* in elements; beyond it a gather reads less */
};

static const shape VARYING = {.kind = SHAPE_VARYING};

shape uniformity_shape(const uniformity *u, const ir_node *value) {
    return u->shapes[value->id];
}

bool uniformity_is_uniform(const uniformity *u, const ir_node *value) {
    return u->shapes[value->id].kind == SHAPE_UNIFORM;
}

bool uniformity_diverges(const uniformity *u, const ir_node *node) {
    if (node->op != IR_LOOP)
        return !uniformity_is_uniform(u, ir_arg(node, 0));
    IR_EACH (inner, node->blocks)
        if (inner->op == IR_BREAK_IF && uniformity_diverges(u, inner))
            return true;
    return false;
}

shape uniformity_of_address(const uniformity *u, const ir_node *access) {
    shape offset = u->shapes[ir_arg(access, IR_OFFSET)->id];
    bool is_near = offset.stride > -(1 << 24) && offset.stride < 1 << 24;
    return uniformity_is_uniform(u, ir_arg(access, IR_POINTER)) && is_near ? offset : VARYING;
}

static shape linear(const ir_node *node, uint64_t stride, shape_test test) {
    return (shape){
        .kind = SHAPE_LINEAR, .test = test, .stride = ir_sign_extend(node->type.kind, stride)};
}

static bool is_testable(shape s) {
    return s.stride > -MAX_TESTED_STRIDE && s.stride < MAX_TESTED_STRIDE;
}

bool uniformity_cannot_wrap(const ir_node *value, bool is_signed) {
    /* To wrap, two neighbours would have to be nearly the whole range apart. */
    uint64_t spread = (uint64_t)value->facts.high - (uint64_t)value->facts.low;
    return spread < ir_kind_mask(value->type.kind) - MAX_TESTED_STRIDE &&
           (is_signed || value->facts.low >= 0);
}

static shape extension_shape(const ir_node *node, shape x) {
    const ir_node *operand = ir_arg(node, 0);
    if (!is_testable(x) || operand->type.kind < IR_I32)
        return VARYING;
    bool is_proved = uniformity_cannot_wrap(operand, node->op == IR_SEXT);
    return linear(node, (uint64_t)x.stride, is_proved ? TEST_NONE : TEST_NO_WRAP);
}

/* For operations that cut their first operand's range into pieces of a length given by the second.
 */
static bool has_long_pieces(const ir_node *node, shape x) {
    const ir_node *size = ir_arg(node, 1);
    if (size->op != IR_CONST)
        return node->op != IR_SSHR && node->op != IR_USHR;
    if (node->op == IR_AND && (size->bits & (size->bits + 1)))
        return false;
    uint64_t length = node->op == IR_SSHR || node->op == IR_USHR
                          ? (uint64_t)1 << size->bits
                          : size->bits + (node->op == IR_AND);
    return length / MIN_PIECE_ITEMS >= (uint64_t)(x.stride < 0 ? -x.stride : x.stride);
}

/* Operations on one linear operand and one with no stride, which are linear piece by piece. */
static shape piecewise_shape(const ir_node *node, shape x, shape y) {
    shape moving = x.stride ? x : y;
    if ((x.stride && y.stride) || !is_testable(moving) || ir_arg(node, 0)->type.kind < IR_I32)
        return VARYING;
    switch (node->op) {
    case IR_SMIN:
    case IR_SMAX:
    case IR_UMIN:
    case IR_UMAX: return linear(node, (uint64_t)moving.stride, TEST_ENDS);
    case IR_SLT:
    case IR_SLE:
    case IR_ULT:
    case IR_ULE: return linear(node, 0, TEST_ENDS);
    case IR_EQ:
    case IR_NE: return linear(node, 0, TEST_NO_MATCH);
    case IR_SDIV:
    case IR_UDIV:
    case IR_SSHR:
    case IR_USHR:
        return x.stride && has_long_pieces(node, x) ? linear(node, 0, TEST_ENDS) : VARYING;
    case IR_SREM:
    case IR_UREM:
    case IR_AND:
        return x.stride && has_long_pieces(node, x) ? linear(node, (uint64_t)x.stride, TEST_ENDS)
                                                    : VARYING;
    default: return VARYING;
    }
}

/* For a pure node, some of whose operands have a stride and none of which vary. */
static shape strided_shape(const uniformity *u, const ir_node *node) {
    const ir_node *last = ir_arg(node, node->args.count - 1);
    shape x = u->shapes[ir_arg(node, 0)->id], y = u->shapes[last->id];
    uint64_t stride = (uint64_t)x.stride;
    switch (node->op) {
    case IR_ADD: return linear(node, stride + (uint64_t)y.stride, TEST_NONE);
    case IR_SUB: return linear(node, stride - (uint64_t)y.stride, TEST_NONE);
    case IR_NEG:
    case IR_NOT: return linear(node, -stride, TEST_NONE);
    case IR_TRUNC: return linear(node, stride, TEST_NONE);
    case IR_MUL:
        return last->op == IR_CONST ? linear(node, stride * last->bits, TEST_NONE) : VARYING;
    case IR_SHL:
        return last->op == IR_CONST ? linear(node, stride << last->bits, TEST_NONE) : VARYING;
    case IR_ZEXT:
    case IR_SEXT: return extension_shape(node, x);
    case IR_SELECT:
        x = u->shapes[ir_arg(node, 1)->id];
        if (x.stride && y.stride)
            return x.stride == y.stride ? linear(node, (uint64_t)x.stride, TEST_NONE) : VARYING;
        /* Only an edge condition makes the linear arm the likely one. */
        return u->shapes[ir_arg(node, 0)->id].is_on_edge
                   ? linear(node, (uint64_t)(x.stride + y.stride), TEST_PICK)
                   : VARYING;
    default:
        return node->args.count == 2 && node->op != IR_PTR_ADD ? piecewise_shape(node, x, y)
                                                               : VARYING;
    }
}

static shape query_shape(const uniformity *u, const ir_node *node) {
    ir_query what = node->query.what;
    if (u->is_group_wide)
        return what == IR_LOCAL_ID || what == IR_GLOBAL_ID || what == IR_THREAD_ID ||
                       what == IR_LANE
                   ? VARYING
                   : (shape){0};
    bool is_lane = what == IR_LANE || (what == u->lane.what && node->query.axis == u->lane.axis);
    return is_lane ? linear(node, 1, TEST_NONE) : (shape){0};
}

static shape pure_shape(const uniformity *u, const ir_node *node) {
    if (node->op == IR_QUERY)
        return query_shape(u, node);
    bool has_stride = false, is_guarded = false, is_late = false, is_on_edge = false;
    uint32_t depth = 0;
    for (uint32_t i = 0; i < node->args.count; i++) {
        shape operand = u->shapes[ir_arg(node, i)->id];
        if (operand.kind == SHAPE_VARYING)
            return VARYING;
        has_stride = has_stride || operand.stride;
        depth = operand.is_guarded && operand.depth > depth ? operand.depth : depth;
        is_guarded = is_guarded || operand.is_guarded;
        is_late = is_late || operand.is_late;
        is_on_edge = is_on_edge || operand.is_on_edge;
    }
    shape result = has_stride ? strided_shape(u, node) : linear(node, 0, TEST_NONE);
    if (result.kind == SHAPE_VARYING || depth > MAX_GUARDED_DEPTH)
        return VARYING;
    result.depth = depth + 1;
    result.is_late = is_late;
    result.is_on_edge = node->type.kind == IR_BOOL && (is_on_edge || has_stride);
    result.is_assumed = result.test && u->assumes_early_tests && !is_late;
    result.is_guarded = is_guarded || (result.test && !result.is_assumed);
    result.kind = result.stride || result.is_guarded ? SHAPE_LINEAR : SHAPE_UNIFORM;
    return result;
}

static void settle(uniformity *u, const ir_node *value, bool varies) {
    shape *s = &u->shapes[value->id];
    u->changed = u->changed || (varies && s->kind != SHAPE_VARYING && value->op == IR_PARAM);
    s->is_late = true;
    if (varies)
        s->kind = SHAPE_VARYING;
}

static void flow(uniformity *u, ir_list values, ir_list targets, bool diverges) {
    for (uint32_t i = 0; i < targets.count; i++)
        settle(u, targets.items[i], diverges || !uniformity_is_uniform(u, values.items[i]));
}

static bool effect_varies(const uniformity *u, const ir_node *node) {
    switch (node->op) {
    case IR_GROUP_ANY: return false;
    case IR_BALLOT: return u->is_group_wide;
    case IR_SHUFFLE: return u->is_group_wide || !uniformity_is_uniform(u, ir_arg(node, 1));
    case IR_LOAD: return uniformity_of_address(u, node).kind != SHAPE_UNIFORM;
    default: return true;
    }
}

static void analyse_block(uniformity *u, const ir_block *block);

static void analyse_construct(uniformity *u, const ir_node *node) {
    if (node->op == IR_LOOP)
        flow(u, node->args, node->blocks->params, false);
    for (uint32_t i = 0; i < ir_block_count(node); i++)
        analyse_block(u, &node->blocks[i]);
    bool diverges = node->op != IR_ITEMS && uniformity_diverges(u, node);
    for (uint32_t i = 0; node->op == IR_IF && i < 2; i++)
        flow(u, node->blocks[i].yields, node->results, diverges);
    if (node->op != IR_LOOP)
        return;
    flow(u, node->blocks->yields, node->blocks->params, false);
    IR_EACH (inner, node->blocks)
        if (inner->op == IR_BREAK_IF)
            flow(u, ir_list_from(inner->args, 1), node->results, diverges);
}

static void analyse_block(uniformity *u, const ir_block *block) {
    IR_EACH (node, block) {
        if (ir_has_flag(node, IR_PURE)) {
            u->shapes[node->id] = pure_shape(u, node);
        } else if (node->blocks) {
            analyse_construct(u, node);
        } else if (node->op == IR_SLOT) {
            u->shapes[node->id] =
                u->is_group_wide && node->object.space == IR_PRIVATE ? VARYING : (shape){0};
        } else if (!ir_is_argument_load(node)) {
            bool varies = effect_varies(u, node);
            settle(u, node, varies);
            for (uint32_t i = 0; i < node->results.count; i++)
                settle(u, node->results.items[i], varies);
        }
    }
}

void uniformity_begin(uniformity *u, arena *memory, const ir_function *function) {
    u->shapes = ARENA_ARRAY(memory, shape, function->node_count);
    IR_EACH (node, &function->body)
        if (node->op == IR_QUERY)
            u->shapes[node->id] = query_shape(u, node);
}

static void forget(uniformity *u, ir_list values) {
    for (uint32_t i = 0; i < values.count; i++)
        u->shapes[values.items[i]->id] = (shape){0};
}

void uniformity_analyse(uniformity *u, const ir_block *block) {
    IR_EACH_NESTED (node, block) {
        u->shapes[node->id] = (shape){0};
        forget(u, node->results);
        if (node->blocks)
            forget(u, node->blocks->params);
    }
    do {
        u->changed = false;
        analyse_block(u, block);
    } while (u->changed);
}

bool uniformity_is_dense(const uniformity *u, const ir_node *access) {
    shape address = uniformity_of_address(u, access);
    int64_t count = ir_access_values(access).count, bytes = access_element_bytes(access);
    int64_t step = (address.stride < 0 ? -address.stride : address.stride) / bytes;
    if (address.kind == SHAPE_VARYING || address.stride % bytes)
        return false;
    return access->op == IR_LOAD ? step <= MAX_SPARSE_STRIDE || step <= 2 * count
                                 : !step || step == count;
}

/* Whether an offset is a start plus a uniform counter of the loop. */
static bool follows_counter(const uniformity *shapes, const ir_node *offset, const ir_node *loop,
                            uint32_t depth) {
    if (offset->op == IR_PARAM)
        return offset->part.owner == loop && uniformity_is_uniform(shapes, offset);
    bool is_affine = offset->op == IR_ADD || offset->op == IR_SEXT || offset->op == IR_ZEXT ||
                     (offset->op == IR_MUL && ir_arg(offset, 1)->op == IR_CONST);
    for (uint32_t i = 0; is_affine && depth && i < offset->args.count; i++)
        if (follows_counter(shapes, ir_arg(offset, i), loop, depth - 1))
            return true;
    return false;
}

bool uniformity_walks(const uniformity *u, const ir_node *loop, bool needs_gather) {
    IR_EACH_NESTED (node, loop->blocks)
        if (ir_is_access(node) && (!needs_gather || !uniformity_is_dense(u, node)) &&
            follows_counter(u, ir_arg(node, IR_OFFSET), loop, 6))
            return true;
    return false;
}
