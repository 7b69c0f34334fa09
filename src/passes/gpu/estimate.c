/* Compares ways to run a kernel on a GPU. The unit is a cycle of one multiprocessor, which can
 * serve one cache line or issue four instructions in it. Memory's own bandwidth is the same for
 * every way, and is left out. */
#include "passes/gpu/gpu.h"
#include "passes/uniformity.h"

#include <math.h>

enum {
    WARP_THREADS = 32,
    LINE_BYTES = 128,
    SECTOR_BYTES = 32, /* the unit in which stores leave a multiprocessor */
    BANK_BYTES = 4,
    WARP_CYCLES = 20, /* to start a warp, and for the latency that other warps do not hide */
    BARRIER_CYCLES = 2,
    GUESSED_TRIPS = 16,
    SHARED_LOOP_TRIPS = 16,
    MAX_SHARED_LOOP_COST = 60,
};

typedef struct estimator {
    uniformity shapes;
    uint32_t lanes;
} estimator;

static double access_cycles(const estimator *e, const ir_node *access) {
    ir_list values = ir_access_values(access);
    uint32_t bytes = values.count * ir_kind_bytes(values.items[0]->type.kind);
    shape address = uniformity_of_address(&e->shapes, access);
    /* Neighbouring items are taken to gather neighbouring elements, the worst case for lanes. */
    uint64_t stride = address.kind != SHAPE_VARYING
                          ? (uint64_t)(address.stride < 0 ? -address.stride : address.stride)
                          : bytes * (values.count > 1 ? 1 : e->lanes);
    if (access->access.space == IR_LOCAL)
        return address.kind == SHAPE_VARYING
                   ? 1
                   : fmin(fmax((double)(stride & -stride) / BANK_BYTES, 1), WARP_THREADS);
    double unit = access->op == IR_LOAD ? LINE_BYTES : SECTOR_BYTES;
    double cycles = fmin(fmax((double)stride * WARP_THREADS / unit, 1), WARP_THREADS);
    return access->op == IR_STORE && stride > bytes ? 2 * cycles : cycles; /* parts of sectors */
}

/* Cutting a word into its bytes takes several nodes for one instruction. */
static double instruction_cycles(const ir_node *node) {
    bool is_free = node->op == IR_ZEXT || node->op == IR_TRUNC;
    return is_free ? 0 : node->op == IR_BARRIER ? BARRIER_CYCLES : ir_ops[node->op].cost / 4.0;
}

static double block_cycles(const estimator *e, const ir_block *block) {
    double cycles = 0;
    IR_EACH (node, block) {
        cycles += ir_is_access(node) ? access_cycles(e, node) : instruction_cycles(node);
        if (node->op == IR_LOOP)
            cycles += GUESSED_TRIPS * block_cycles(e, node->blocks);
        else if (node->op == IR_IF)
            cycles += fmax(ir_arg(node, 0)->op == IR_UNLIKELY ? 0 : block_cycles(e, node->blocks),
                           block_cycles(e, &node->blocks[1]));
    }
    return cycles;
}

uniformity gpu_thread_shapes(arena *memory, const ir_function *function, const gpu_layout *layout) {
    uniformity shapes = {.lane = {layout->uses_groups ? IR_LOCAL_ID : IR_THREAD_ID, 0}};
    uniformity_begin(&shapes, memory, function);
    uniformity_analyse(&shapes, &function->body);
    return shapes;
}

double gpu_estimate_cycles(arena *memory, const ir_function *function, const gpu_layout *layout) {
    const estimator e = {gpu_thread_shapes(memory, function, layout), layout->lanes};
    return (WARP_CYCLES + block_cycles(&e, &function->body)) / layout->lanes;
}

static bool is_in_loop(const ir_node *node) {
    while (node && node->op != IR_LOOP)
        node = node->parent->owner;
    return node != NULL;
}

bool gpu_items_share_loads(arena *memory, const ir_function *function) {
    uniformity shapes = {.lane = {IR_GLOBAL_ID, 0}};
    uniformity_begin(&shapes, memory, function);
    uniformity_analyse(&shapes, &function->body);
    IR_EACH_NESTED (node, &function->body)
        if (node->op == IR_LOAD && node->access.space == IR_GLOBAL && is_in_loop(node) &&
            !uniformity_of_address(&shapes, node).stride)
            return true;
    return false;
}

static bool is_shared_loop(const uniformity *shapes, const ir_node *loop) {
    bool has_shared_load = false;
    IR_EACH (node, loop->blocks) {
        if (!ir_has_flag(node, IR_PURE) && node->op != IR_BREAK_IF &&
            !(node->op == IR_LOAD && !node->access.is_volatile))
            return false;
        has_shared_load |= node->op == IR_LOAD && node->access.space == IR_GLOBAL &&
                           uniformity_of_address(shapes, node).kind == SHAPE_UNIFORM;
    }
    return has_shared_load && !uniformity_diverges(shapes, loop) &&
           uniformity_walks(shapes, loop, false);
}

bool gpu_unroll_shared_loops(arena *memory, ir_function *function, const gpu_layout *layout) {
    uniformity shapes = {.lane = gpu_lane_id(layout)};
    uniformity_begin(&shapes, memory, function);
    uniformity_analyse(&shapes, &function->body);
    bool has_any = false;
    IR_EACH_NESTED (node, &function->body) {
        if (node->op != IR_LOOP || node->unroll ||
            ir_block_cost(node->blocks) > MAX_SHARED_LOOP_COST || !is_shared_loop(&shapes, node))
            continue;
        node->unroll = SHARED_LOOP_TRIPS;
        has_any = true;
    }
    return has_any;
}

static bool loads_texel(const ir_node *node) {
    return node->op == IR_LOAD && ir_arg(node, IR_POINTER)->op == IR_RESULT &&
           ir_is_argument_root(ir_arg(node, IR_POINTER));
}

bool gpu_gathers_texels(arena *memory, const ir_function *function) {
    uniformity shapes = {.lane = {IR_GLOBAL_ID, 0}};
    uniformity_begin(&shapes, memory, function);
    uniformity_analyse(&shapes, &function->body);
    IR_EACH_NESTED (node, &function->body)
        if (loads_texel(node) && uniformity_of_address(&shapes, node).kind == SHAPE_VARYING)
            return true;
    return false;
}
