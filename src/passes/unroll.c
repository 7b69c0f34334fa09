/* Unrolls short loops completely. That turns indices into constants, so that private arrays become
 * registers and a stencil's taps become displacements. The trips are counted by running the loop's
 * arithmetic on constants. */
#include "ir/fold.h"
#include "passes/passes.h"
#include "passes/rewrite.h"

enum {
    MAX_TRIPS = 64,
    COMPONENT_COST = 6, /* to move a component between its item and its lane */
    BYTES_COST_BUDGET = 200,
    COST_BUDGET = 400,
    THREAD_COST_BUDGET = 800,
    DEMANDED_COST_BUDGET = 16000, /* for `#pragma unroll` on a GPU */
    GENEROUS_COST_BUDGET = 2000,  /* when the user asks, or an array would leave memory */
};

typedef struct known {
    bool is_known;
    uint64_t bits;
} known;

typedef struct unroller {
    rewriter r;
    unroll_aim aim;
    known *values;   /* by id */
    uint32_t *trips; /* by loop: how often its body starts, or 0 to leave it */
} unroller;

static known value_of(const unroller *u, const ir_node *node) {
    return node->op == IR_CONST ? (known){true, node->bits} : u->values[node->id];
}

static void run_node(unroller *u, const ir_node *node) {
    uint64_t operands[3] = {0};
    known *result = &u->values[node->id];
    result->is_known = ir_has_flag(node, IR_PURE) && node->args.count;
    for (uint32_t i = 0; result->is_known && i < node->args.count; i++) {
        result->is_known = value_of(u, ir_arg(node, i)).is_known;
        operands[i] = value_of(u, ir_arg(node, i)).bits;
    }
    result->is_known = result->is_known && ir_evaluate(node, operands, &result->bits);
}

static void set_params(unroller *u, ir_list params, ir_list values, known *staged) {
    for (uint32_t i = 0; i < params.count; i++)
        staged[i] = value_of(u, values.items[i]);
    for (uint32_t i = 0; i < params.count; i++)
        u->values[params.items[i]->id] = staged[i];
}

static uint32_t count_trips(unroller *u, arena *memory, const ir_node *loop) {
    const ir_block *body = loop->blocks;
    known *staged = ARENA_ARRAY(memory, known, body->params.count);
    for (uint32_t trip = 1; trip <= MAX_TRIPS + 1; trip++) {
        set_params(u, body->params, trip == 1 ? loop->args : body->yields, staged);
        IR_EACH (node, body) {
            run_node(u, node);
            known stops = node->op == IR_BREAK_IF ? value_of(u, ir_arg(node, 0)) : (known){true, 0};
            if (!stops.is_known || stops.bits)
                return stops.is_known ? trip : 0;
        }
    }
    return 0;
}

static uint32_t choose_trips(unroller *u, arena *memory, const ir_node *loop) {
    uint32_t cost = ir_block_cost(loop->blocks);
    bool is_wanted = loop->unroll > 1;
    bool is_nest = false, must_wait = false;
    IR_EACH_NESTED (node, loop->blocks) {
        if (ir_is_access(node) && node->access.space != IR_PRIVATE)
            cost += COMPONENT_COST * (ir_access_values(node).count - 1);
        is_nest = is_nest || node->op == IR_LOOP;
        must_wait = must_wait || (node->op == IR_BARRIER && u->aim != UNROLL_FOR_THREADS) ||
                    u->trips[node->id];
        is_wanted = is_wanted || (ir_is_access(node) && node->access.space == IR_PRIVATE);
    }
    if (must_wait || (is_nest && !is_wanted) || loop->unroll == 1)
        return 0;
    uint32_t trips = count_trips(u, memory, loop);
    /* A nest is unrolled to fix the bounds of its inner loops, which then need room too. */
    uint32_t budget = is_wanted && !is_nest          ? GENEROUS_COST_BUDGET
                      : u->aim == UNROLL_FOR_THREADS ? THREAD_COST_BUDGET
                                                     : COST_BUDGET;
    return (trips <= 2 && !is_nest) || (trips - 1) * cost <= budget ? trips : 0;
}

static bool takes_words_apart(const ir_node *loop) {
    IR_EACH (node, loop->blocks)
        if (node->op == IR_TRUNC && node->type.kind == IR_I8 &&
            (ir_arg(node, 0)->op == IR_USHR || ir_arg(node, 0)->op == IR_SSHR))
            return true;
    return false;
}

static uint32_t demanded_trips(unroller *u, arena *memory, const ir_node *loop) {
    const bool is_over_bytes = !loop->unroll && takes_words_apart(loop);
    bool must_wait = loop->unroll != IR_UNROLL_FULLY && !is_over_bytes;
    IR_EACH_NESTED (node, loop->blocks)
        must_wait = must_wait || node->op == IR_BARRIER || u->trips[node->id];
    uint32_t trips = must_wait ? 0 : count_trips(u, memory, loop);
    const uint32_t budget = is_over_bytes ? BYTES_COST_BUDGET : DEMANDED_COST_BUDGET;
    return trips * ir_block_cost(loop->blocks) <= budget ? trips : 0;
}

/* Inner loops first. Says whether it found any to unroll. */
static bool choose_in(unroller *u, arena *memory, const ir_block *block) {
    bool found = false;
    IR_EACH (node, block) {
        for (uint32_t i = 0; i < ir_block_count(node); i++)
            found = choose_in(u, memory, &node->blocks[i]) || found;
        if (node->op == IR_LOOP)
            u->trips[node->id] =
                ((u->aim == UNROLL_AS_ASKED) ? demanded_trips : choose_trips)(u, memory, node);
        found = found || u->trips[node->id];
    }
    return found;
}

/* Rewrites one trip, and says whether it was the last. */
static bool unroll_trip(rewriter *r, const ir_node *loop) {
    IR_EACH (node, loop->blocks) {
        if (node->op != IR_BREAK_IF) {
            rewrite_node(r, node);
        } else if (ir_is_const(rewrite_value(r, ir_arg(node, 0)), 1)) {
            rewrite_bind_all(r, loop->results, rewrite_values(r, ir_list_from(node->args, 1)));
            return true;
        }
    }
    return false;
}

static bool visit(rewriter *r, ir_node *old) {
    uint32_t trips = ((unroller *)r)->trips[old->id];
    for (uint32_t trip = 0; trip < trips; trip++) {
        rewrite_bind_all(r, old->blocks->params,
                         rewrite_values(r, trip ? old->blocks->yields : old->args));
        if (unroll_trip(r, old))
            break;
    }
    return trips > 0;
}

ir_function *pass_unroll(arena *memory, const ir_function *function, unroll_aim aim) {
    unroller u = {.r.visit = visit,
                  .aim = aim,
                  .values = ARENA_ARRAY(memory, known, function->node_count),
                  .trips = ARENA_ARRAY(memory, uint32_t, function->node_count)};
    return choose_in(&u, memory, &function->body) ? rewrite_function(&u.r, memory, function) : NULL;
}
