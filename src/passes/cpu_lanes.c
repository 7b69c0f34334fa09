#include "passes/cpu_lanes.h"

enum {
    MAX_COPIED_COST = 400,    /* of a block that gains little from a copy */
    MAX_REPEATED_COST = 1200, /* its cost times the registers that each value takes */
    MAX_INTERLEAVED = 4,      /* registers for each 32-bit value */
};

typedef struct profile {
    uint32_t cost;            /* of what has lanes */
    uint32_t carried_bytes;   /* for each lane, in the loop that carries most */
    uint32_t narrowest_bytes; /* of a contiguous access */
    bool has_loop, has_gather;
 bool has_lane_copies; /* of private memory, which is sized for the fewer lanes */
    bool needs_common_case; /* some access is only contiguous in it */
} profile;

static void profile_loop(profile *p, const uniformity *shapes, const ir_node *loop) {
    uint32_t bytes = 0;
    for (uint32_t i = 0; i < loop->blocks->params.count; i++) {
        const ir_node *param = loop->blocks->params.items[i];
        if (!uniformity_is_uniform(shapes, param))
            bytes += ir_kind_bytes(param->type.kind) == 8 ? 8 : 4;
    }
    p->has_loop = true;
    p->carried_bytes = bytes > p->carried_bytes ? bytes : p->carried_bytes;
}

static void profile_access(profile *p, const uniformity *shapes, const ir_node *access) {
    shape address = uniformity_of_address(shapes, access);
    uint32_t bytes = ir_kind_bytes(ir_access_values(access).items[0]->type.kind);
    p->has_gather = p->has_gather || address.kind == SHAPE_VARYING;
    p->needs_common_case = p->needs_common_case || (address.stride && address.stride != bytes);
    if (address.stride && bytes < p->narrowest_bytes)
        p->narrowest_bytes = bytes;
}

static profile profile_block(const uniformity *shapes, const ir_block *block) {
    profile p = {.narrowest_bytes = 8};
    IR_EACH_NESTED (node, block) {
        shape s = uniformity_shape(shapes, node);
        p.cost += s.kind == SHAPE_VARYING ? ir_ops[node->op].cost : 0;
        p.needs_common_case = p.needs_common_case || (s.is_assumed && node->type.kind != IR_BOOL);
        for (uint32_t i = 0; i < node->args.count; i++) {
const ir_node *operand = ir_arg(node, i);
p.has_lane_copies = p.has_lane_copies || (operand->op == IR_QUERY && operand->query.what == IR_LANE && !operand->query.axis);
}
if (node->op == IR_LOOP) profile_loop(&p, shapes, node);
        else if (ir_is_access(node))
            profile_access(&p, shapes, node);
    }
    return p;
}

/* More lanes than a register has hide the latency of loops, fill registers with narrow elements,
 * and share the scalar work. They cost registers and compile time. */
uint32_t cpu_common_lanes(const cpu_layout *layout, const uniformity *shapes,
                          const ir_block *block) {
    profile p = profile_block(shapes, block);
    uint32_t lanes = layout->lanes;
    uint32_t register_lanes = layout->register_bytes / 4;
    for (; lanes * 2 <= layout->max_lanes && !p.has_lane_copies; lanes *= 2) {
        uint32_t registers = lanes * 2 / register_lanes;
        bool carries_too_much = p.carried_bytes * registers / 4 > layout->register_count / 2;
        if (registers > MAX_INTERLEAVED || carries_too_much ||
            p.cost * registers > MAX_REPEATED_COST)
            break;
        if (p.has_gather && p.narrowest_bytes >= 4)
            break;
    }
    return lanes > layout->lanes || p.needs_common_case || p.cost <= MAX_COPIED_COST ? lanes : 0;
}

static uint64_t scattered_weight(arena *memory, const ir_function *function, uint32_t axis) {
    uniformity shapes = {.lane = {IR_GLOBAL_ID, axis}};
    uniformity_begin(&shapes, memory, function);
    uniformity_analyse(&shapes, &function->body);
    uint64_t weight = 0;
    IR_EACH_NESTED (node, &function->body) {
        if (!ir_is_access(node))
            continue;
        shape address = uniformity_of_address(&shapes, node);
        uint64_t trips = 1;
        for (const ir_node *outer = node->parent->owner; outer && trips < 1 << 20;
             outer = outer->parent->owner)
            trips *= outer->op == IR_LOOP ? 8 : 1;
        weight += address.kind == SHAPE_VARYING || address.stride > 64 ? trips : 0;
    }
    return weight;
}

static bool asks_for_id(const ir_function *function, uint32_t axis) {
    IR_EACH (node, &function->body)
        if (node->op == IR_QUERY && node->query.what == IR_GLOBAL_ID && node->query.axis == axis)
            return true;
    return false;
}

uint32_t cpu_choose_axis(arena *memory, const ir_function *function, uint32_t rank) {
    uint32_t best = 0;
    uint64_t least = rank > 1 ? scattered_weight(memory, function, 0) : 0;
    for (uint32_t axis = 1; axis < rank && least; axis++) {
        uint64_t weight =
            asks_for_id(function, axis) ? scattered_weight(memory, function, axis) : least;
        if (weight * 2 < least) {
            least = weight;
            best = axis;
        }
    }
    return best;
}
