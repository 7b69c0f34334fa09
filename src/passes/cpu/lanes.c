#include "passes/cpu/lanes.h"
#include "passes/cpu/cpu.h"

enum {
    MAX_COPIED_COST = 40,      /* of a block that gains little from a copy */
    LONG_CHAIN_COST = 96,      /* more than out-of-order execution hides */
    MAX_REPEATED_COST = 1000,  /* of a block, times the registers that each value takes */
    MAX_COMPONENTS_COST = 160, /* likewise, where components already give independent work */
    MAX_INTERLEAVED = 4,       /* registers for each 32-bit value */
    LANE_LOOP_COST = 24,       /* the scalar work that it takes to make up for one */
    GATHER_COST = 6,           /* for each item, in scalar instructions that it does not save */
};

typedef struct profile {
    uint32_t cost;            /* of what has lanes */
    uint32_t carried_bytes;   /* for each lane, in the loop that carries most */
    uint32_t narrowest_bytes; /* of a contiguous access */
    bool has_components;
    bool has_loop, has_divergent_loop, has_gather, has_atomic, has_call;
    bool has_lane_copies;   /* of private memory, which is sized for the fewer lanes */
    bool needs_common_case; /* some index is only linear in it */
    uint32_t lane_loops;    /* accesses that take a loop over the lanes */
    bool has_contest; /* a loop retries one location, where lanes in step would keep failing each
                         other */
    uint32_t walking_cost; /* of the loops that walks_apart() */
} profile;

static bool is_gather(const uniformity *shapes, const ir_node *node) {
    return ir_is_access(node) && uniformity_of_address(shapes, node).kind == SHAPE_VARYING;
}

/* Whether each item walks its own range, of its own length, and does little else: a sparse row.
 * Lanes would gather, wait for the longest range and defeat the prefetcher. */
static bool walks_apart(const uniformity *shapes, const ir_node *loop) {
    uint32_t gathers = 0, other_cost = 0;
    IR_EACH_NESTED (node, loop->blocks) {
        bool is_index = ir_is_int(node->type.kind) && (node->op == IR_ADD || node->op == IR_MUL);
        gathers += is_gather(shapes, node);
        other_cost += is_gather(shapes, node) || is_index ? 0 : ir_ops[node->op].cost;
    }
    return gathers * GATHER_COST >= other_cost && uniformity_diverges(shapes, loop) &&
           uniformity_walks(shapes, loop, true);
}

static void profile_loop(profile *p, const uniformity *shapes, const ir_node *loop) {
    uint32_t bytes = 0;
    for (uint32_t i = 0; i < loop->blocks->params.count; i++) {
        const ir_node *param = loop->blocks->params.items[i];
        if (!uniformity_is_uniform(shapes, param))
            bytes += ir_kind_bytes(param->type.kind) == 8 ? 8 : 4;
    }
    IR_EACH_NESTED (node, loop->blocks)
        p->has_contest =
            p->has_contest ||
            (node->op == IR_ATOMIC && uniformity_of_address(shapes, node).kind == SHAPE_UNIFORM &&
             (node->access.atomic == IR_ATOMIC_COMPARE_EXCHANGE ||
              node->access.atomic == IR_ATOMIC_EXCHANGE));
    p->has_loop = true;
    p->has_divergent_loop = p->has_divergent_loop || uniformity_diverges(shapes, loop);
    p->carried_bytes = bytes > p->carried_bytes ? bytes : p->carried_bytes;
    p->walking_cost += walks_apart(shapes, loop) ? ir_block_cost(loop->blocks) : 0;
}

static void profile_access(profile *p, const uniformity *shapes, const ir_node *access) {
    shape address = uniformity_of_address(shapes, access);
    ir_list values = ir_access_values(access);
    uint32_t bytes = ir_kind_bytes(values.items[0]->type.kind);
    p->has_gather = p->has_gather || address.kind == SHAPE_VARYING;
    p->lane_loops +=
        access->op == IR_STORE && address.kind == SHAPE_VARYING && bytes * values.count < 4;
    p->has_components = p->has_components || (address.kind != SHAPE_UNIFORM && values.count > 1);
    p->has_atomic = p->has_atomic || access->op == IR_ATOMIC;
    if (address.kind != SHAPE_UNIFORM && address.stride != bytes)
        p->cost += 8 * values.count; /* permutations */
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
            p.has_lane_copies =
                p.has_lane_copies ||
                (operand->op == IR_QUERY && operand->query.what == IR_LANE && !operand->query.axis);
        }
        p.has_call = p.has_call || node->op == IR_CALL;
        if (node->op == IR_LOOP)
            profile_loop(&p, shapes, node);
        else if (ir_is_access(node))
            profile_access(&p, shapes, node);
    }
    return p;
}

/* The cost along the longest chain of varying values that passes through no branch or loop. */
static uint32_t chain_cost(arena *memory, const uniformity *shapes, const ir_block *block) {
    uint32_t last_id = 0, longest = 0;
    IR_EACH_NESTED (node, block)
        last_id = node->id > last_id ? node->id : last_id;
    uint32_t *depths = ARENA_ARRAY(memory, uint32_t, last_id + 1);
    IR_EACH_NESTED (node, block) {
        uint32_t depth = 0;
        for (uint32_t i = 0; i < node->args.count; i++) {
            uint32_t id = ir_arg(node, i)->id;
            depth = id <= last_id && depths[id] > depth ? depths[id] : depth;
        }
        if (uniformity_shape(shapes, node).kind == SHAPE_VARYING)
            depths[node->id] = depth + ir_ops[node->op].cost;
        longest = depths[node->id] > longest ? depths[node->id] : longest;
    }
    return longest;
}

/* Whether a block is mostly one chain, too long for the processor to start the next step's beside
 * it. A second register then fills the gaps, even if that spills. */
static bool waits_on_a_chain(arena *memory, const cpu_layout *layout, const uniformity *shapes,
                             const ir_block *block, const profile *p) {
    return layout->register_count > 16 && 2 * layout->lanes <= layout->max_lanes &&
           !p->has_gather && !p->has_lane_copies && p->cost <= MAX_REPEATED_COST &&
           chain_cost(memory, shapes, block) >= LONG_CHAIN_COST;
}

/* More lanes than a register has hide the latency of long chains, fill registers with narrow
 * elements, and share the scalar work. They cost registers and compile time. */
static bool pays_to_interleave(const cpu_layout *layout, const profile *p, uint32_t lanes) {
    uint32_t registers = lanes * 4 / layout->register_bytes;
    bool fills_register = lanes * p->narrowest_bytes <= layout->register_bytes;
    if (lanes > layout->max_lanes || registers > MAX_INTERLEAVED || p->has_lane_copies)
        return false;
    if (layout->wanted_lanes)
        return lanes <= layout->wanted_lanes;
    if (p->has_gather && !fills_register && !p->has_atomic &&
        (registers > 2 || !p->has_divergent_loop))
        return false;
    return p->carried_bytes * registers / 4 <= layout->register_count / 2 &&
           p->cost * registers <= (p->has_loop || fills_register || !p->has_components
                                       ? MAX_REPEATED_COST
                                       : MAX_COMPONENTS_COST);
}

lane_choice cpu_choose_lanes(arena *memory, const cpu_layout *layout, const uniformity *shapes,
                             const ir_block *block) {
    profile p = profile_block(shapes, block);
    uint32_t lanes = layout->lanes;
    uint32_t scalar_cost = ir_block_cost(block);
    bool lanes_lose =
        p.walking_cost * 4 > scalar_cost || p.lane_loops * LANE_LOOP_COST > scalar_cost;
    bool wants_one = layout->wanted_lanes ? layout->wanted_lanes == 1 : lanes_lose && !p.has_atomic;
    if (layout->max_lanes > lanes && (p.has_contest || wants_one))
        return (lane_choice){.is_scalar = true};
    if (p.has_call)
        return (lane_choice){0};
    while (pays_to_interleave(layout, &p, 2 * lanes))
        lanes *= 2;
    if (lanes == layout->lanes && waits_on_a_chain(memory, layout, shapes, block, &p))
        lanes *= 2;
    bool is_worth_a_copy =
        lanes > layout->lanes || p.cost <= (layout->has_cheap_masks && !p.has_loop ? 1 : 4) *
                                               (p.needs_common_case ? 2 : 1) * MAX_COPIED_COST;
    return (lane_choice){.common_lanes = is_worth_a_copy ? lanes : 0};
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

/* Whether an access that is scattered across lanes is contiguous from row to row. */
static bool transposes(arena *memory, const ir_function *function, uint32_t axis) {
    uniformity along = {.lane = {IR_GLOBAL_ID, axis}}, across = {.lane = {IR_GLOBAL_ID, !axis}};
    uniformity_begin(&along, memory, function);
    uniformity_analyse(&along, &function->body);
    uniformity_begin(&across, memory, function);
    uniformity_analyse(&across, &function->body);
    IR_EACH_NESTED (node, &function->body)
        if (ir_is_access(node) && uniformity_of_address(&along, node).kind == SHAPE_VARYING &&
            uniformity_of_address(&across, node).stride)
            return true;
    return false;
}

void cpu_choose_order(arena *memory, const ir_function *function, cpu_layout *layout) {
    uint32_t rank = layout->ids.rank;
    uint64_t least = rank > 1 ? scattered_weight(memory, function, 0) : 0;
    for (uint32_t axis = 1; axis < rank && least; axis++) {
        uint64_t weight =
            asks_for_id(function, axis) ? scattered_weight(memory, function, axis) : least;
        if (weight * 2 < least) {
            least = weight;
            layout->lane.axis = axis;
        }
    }
    layout->has_strips = rank == 2 && least && transposes(memory, function, layout->lane.axis);
}
