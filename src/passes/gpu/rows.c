/* Speeds up loops in which each item walks along a row of its own, as through a sparse matrix. A
 * load there costs a cache line for each item, however little it takes of it. So the loop goes by
 * aligned blocks, which it loads whole, and runs those trips of each block that lie in the row.
 *
 * A block is loaded only if the next trip reads a part of it, and so lies in mapped memory. */
#include "passes/access.h"
#include "passes/gpu/gpu.h"
#include "passes/loop_count.h"
#include "passes/rewrite.h"

enum {
    MAX_BODY_COST = 60,
    MAX_BLOCK_TRIPS = 4,
    MAX_ROWS = 4,
};

/* A loop, and its loads of `array[counter]`. */
typedef struct walk {
    const ir_node *loop;
    loop_count count;
    const ir_node *loads[MAX_ROWS];
    uint32_t load_count, trips;
} walk;

typedef struct row_pass {
    rewriter r;
    const ir_function *function;
    const gpu_layout *layout;
    uniformity shapes;
} row_pass;

/* What one trip hands to the next. The last two matter only if the loop has other breaks. */
typedef struct progress {
    ir_list params;
    ir_node *has_left;
    ir_list results;
} progress;

static bool loads_at_counter(const row_pass *p, const ir_node *node, const ir_node *counter) {
    if (!gpu_loads_unchanging(p->function, node, p->layout->is_disjoint) ||
        node->results.count > 1 || node->access.displacement_bytes ||
        gpu_pointer_alignment(ir_arg(node, IR_POINTER), p->layout) < GPU_ACCESS_BYTES ||
        ir_arg(node, IR_POINTER)->depth >= counter->depth)
        return false;
    const ir_node *index = ir_arg(node, IR_OFFSET);
    if (index->op == IR_MUL && ir_is_const(ir_arg(index, 1), access_element_bytes(node)))
        index = ir_arg(index, 0);
    else if (access_element_bytes(node) > 1)
        return false;
    return index == counter ||
           ((index->op == IR_SEXT || index->op == IR_ZEXT) && ir_arg(index, 0) == counter);
}

/* It has no loads if the node is no such loop. */
static walk walk_of(const row_pass *p, const ir_node *loop) {
    walk w = {loop, loop_count_of(loop), .trips = MAX_BLOCK_TRIPS};
    if (!w.count.counter || !ir_is_const(w.count.step, 1) || loop->unroll ||
        !loop_is_solitary(loop) || ir_block_cost(loop->blocks) > MAX_BODY_COST ||
        uniformity_shape(&p->shapes, ir_arg(loop, w.count.counter->part.index)).kind !=
            SHAPE_VARYING)
        return w;
    for (const ir_node *node = w.count.stop->next;
         node && node->op != IR_BREAK_IF && w.load_count < MAX_ROWS; node = node->next) {
        if (!loads_at_counter(p, node, w.count.counter))
            continue;
        w.loads[w.load_count++] = node;
        w.trips = (uint32_t)access_element_bytes(node) * w.trips > GPU_ACCESS_BYTES ? w.trips / 2
                                                                                    : w.trips;
    }
    return w;
}

static ir_list as_list(ir_builder *b, progress state) {
    ir_list all = ir_list_new(b->memory, state.params.count + 1 + state.results.count);
    for (uint32_t i = 0; i < all.count; i++)
        all.items[i] = i < state.params.count    ? state.params.items[i]
                       : i == state.params.count ? state.has_left
                                                 : state.results.items[i - state.params.count - 1];
    return all;
}

static progress as_progress(const walk *w, ir_list all) {
    const uint32_t count = w->loop->args.count;
    return (progress){{all.items, count}, all.items[count], ir_list_from(all, count + 1)};
}

/* Binds the parameters and what the loop's test computes from them. */
static void enter_trip(rewriter *r, const walk *w, ir_list params, ir_node *counter) {
    rewrite_bind_all(r, w->loop->blocks->params, params);
    rewrite_bind(r, w->count.counter, counter);
    for (ir_node *node = w->loop->blocks->first; node != w->count.stop; node = node->next)
        rewrite_node(r, node);
}

static ir_list load_block(rewriter *r, const walk *w, const ir_node *load, ir_node *first) {
    ir_builder *b = &r->b;
    const ir_node *offset = ir_arg(load, IR_OFFSET),
                  *index = offset->op == IR_MUL ? ir_arg(offset, 0) : offset;
    ir_node *start =
        ir_binary_const(b, IR_MUL, ir_resize(b, offset->type.kind, first, index->op == IR_SEXT),
                        access_element_bytes(load));
    ir_access access = load->access;
    access.align_bytes = w->trips * (uint32_t)access_element_bytes(load);
    return ir_access_node(
               b, IR_LOAD, access,
               IR_LIST(rewrite_value(r, ir_arg(load, IR_POINTER)), start, ir_int(b, IR_BOOL, 1)),
               ir_scalar(access_kind(load)), w->trips)
        ->results;
}

static bool is_row_load(const walk *w, const ir_node *node) {
    bool is_so = false;
    for (uint32_t i = 0; i < w->load_count; i++)
        is_so |= w->loads[i] == node;
    return is_so;
}

/* The trip from `node` on. What follows a break becomes its other arm. */
static ir_list finish_trip(rewriter *r, const walk *w, ir_node *node, progress before) {
    ir_builder *b = &r->b;
    for (; node && node->op != IR_BREAK_IF; node = node->next)
        if (!is_row_load(w, node))
            rewrite_node(r, node);
    if (!node)
        return as_list(b, (progress){rewrite_values(r, w->loop->blocks->yields), before.has_left,
                                     before.results});
    ir_list left = as_list(b, (progress){before.params, ir_int(b, IR_BOOL, 1),
                                         rewrite_values(r, ir_list_from(node->args, 1))});
    ir_begin_if(b, rewrite_value(r, ir_arg(node, 0)));
    ir_else(b, left);
    return ir_end_if(b, finish_trip(r, w, node->next, before));
}

/* No trip's test depends on what an earlier one loaded, unless that may break. */
static progress run_block(rewriter *r, const walk *w, progress state) {
    ir_builder *b = &r->b;
    ir_node *counter = state.params.items[w->count.counter->part.index];
    ir_node *first = ir_binary_const(b, IR_AND, counter, -(int64_t)w->trips);
    ir_node *trips_left = ir_binary(b, IR_SUB, rewrite_value(r, w->count.end), counter);
    ir_list blocks[MAX_ROWS];
    for (uint32_t i = 0; i < w->load_count; i++)
        blocks[i] = load_block(r, w, w->loads[i], first);
    for (uint32_t trip = 0; trip < w->trips; trip++) {
        ir_node *own = ir_binary_const(b, IR_ADD, first, trip);
        ir_node *is_in_row = ir_binary(b, IR_ULT, ir_binary(b, IR_SUB, own, counter), trips_left);
        ir_begin_if(b, ir_binary(b, IR_AND, is_in_row, ir_unary(b, IR_NOT, state.has_left)));
        enter_trip(r, w, state.params, own);
        for (uint32_t i = 0; i < w->load_count; i++)
            rewrite_bind(r, w->loads[i]->results.items[0], blocks[i].items[trip]);
        ir_else(b, finish_trip(r, w, w->count.stop->next, state));
        state = as_progress(w, ir_end_if(b, as_list(b, state)));
    }
    return state;
}

static void walk_by_blocks(rewriter *r, const walk *w) {
    ir_builder *b = &r->b;
    const ir_node *old = w->loop;
    ir_node *never = ir_int(b, IR_BOOL, 0);
    progress state = {rewrite_values(r, old->args), never,
                      ir_list_new(b->memory, old->results.count)};
    for (uint32_t i = 0; i < old->results.count; i++)
        state.results.items[i] = ir_const(b, old->results.items[i]->type, 0);
    ir_node *loop = ir_begin_loop(b, as_list(b, state));
    loop->unroll = 1;
    state = as_progress(w, loop->blocks->params);
    if (w->count.has_other_breaks)
        ir_break_if(b, state.has_left, state.results);
    else
        state.has_left = never;
    enter_trip(r, w, state.params, state.params.items[w->count.counter->part.index]);
    ir_break_if(b, rewrite_value(r, ir_arg(w->count.stop, 0)),
                rewrite_values(r, ir_list_from(w->count.stop->args, 1)));
    rewrite_bind_all(r, old->results, ir_end_loop(b, as_list(b, run_block(r, w, state))));
}

static bool visit(rewriter *r, ir_node *old) {
    const walk w = walk_of((row_pass *)r, old);
    if (w.load_count)
        walk_by_blocks(r, &w);
    return w.load_count;
}

ir_function *pass_rows(arena *memory, const ir_function *function, const gpu_layout *layout) {
    row_pass p = {{.visit = visit}, function, layout, {.lane = gpu_lane_id(layout)}};
    uniformity_begin(&p.shapes, memory, function);
    uniformity_analyse(&p.shapes, &function->body);
    IR_EACH_NESTED (node, &function->body)
        if (walk_of(&p, node).load_count)
            return rewrite_function(&p.r, memory, function);
    return NULL;
}
