/* Builds the loops that a CPU thread runs: over groups, if the kernel has them, and for each ITEMS
 * block over items. Along a row each step takes the common case if it can, and otherwise fewer
 * items under a mask:
 *
 *     for (x = begin; x < end;)
 *         if (enough are left && the early tests pass) { common case; x += many; }
 *         else { any case; x += few; } */
#include "passes/counted.h"
#include "passes/cpu/cpu.h"
#include "passes/cpu/lanes.h"
#include "passes/widen.h"

enum {
    STRIP_ITEMS = 16
};

typedef struct range {
    ir_node *begin, *end;
} range;

typedef struct looper {
    widener w;
    const cpu_layout *layout;
    range strip; /* the stretch of the rows that is being run, if there are strips */
    uint32_t most_lanes;
} looper;

static const char *const AXIS_NAMES[] = {"x", "y", "z"};

static ir_node *launch_field(looper *l, ir_query what, uint32_t axis) {
    ir_builder *b = &l->w.f.r.b;
    return ir_resize(b, l->layout->ids.max_id ? IR_I32 : IR_I64, ir_ask(b, what, axis), false);
}

static ir_node *local_size(looper *l, uint32_t axis) {
    ir_builder *b = &l->w.f.r.b;
    uint32_t known = l->layout->ids.local_size[axis];
    return known ? ir_int(b, IR_I32, known)
                 : ir_resize(b, IR_I32, ir_ask(b, IR_LOCAL_SIZE, axis), false);
}

static uint32_t axis_count(const looper *l) {
    return l->layout->ids.rank ? l->layout->ids.rank : 3;
}

static range item_range(looper *l, uint32_t axis) {
    ir_builder *b = &l->w.f.r.b;
    if (!l->layout->ids.has_groups) {
        ir_node *offset = launch_field(l, IR_GLOBAL_OFFSET, axis);
        return (range){ir_binary(b, IR_ADD, offset, launch_field(l, IR_BOX_BEGIN, axis)),
                       ir_binary(b, IR_ADD, offset, launch_field(l, IR_BOX_END, axis))};
    }
    ir_node *end = local_size(l, axis);
    for (uint32_t outer = 1; l->layout->ids.is_flat && outer < axis_count(l); outer++)
        end = ir_binary(b, IR_MUL, end, local_size(l, outer));
    return (range){ir_int(b, IR_I32, 0), end};
}

/* Shortening rows. */

static const ir_node *only_effect(const ir_block *block) {
    const ir_node *effect = NULL;
    IR_EACH (node, block) {
        if (ir_has_flag(node, IR_PURE))
            continue;
        if (effect)
            return NULL;
        effect = node;
    }
    return effect;
}

static bool is_row_id(const looper *l, const ir_node *value) {
    return value->op == IR_QUERY && value->query.what == IR_LOCAL_ID &&
           value->query.axis == l->layout->lane.axis;
}

/* Lowers `end` past the last item for which `condition` can hold. */
static ir_node *limit_by(looper *l, const ir_node *condition, ir_node *end) {
    ir_builder *b = &l->w.f.r.b;
    ir_op op = condition->op;
    if (op == IR_AND)
        return limit_by(l, ir_arg(condition, 0), limit_by(l, ir_arg(condition, 1), end));
    if (ir_ops[op].form != IR_FORM_COMPARE || op == IR_NE || !is_row_id(l, ir_arg(condition, 0)))
        return end;
    const ir_node *bound = ir_arg(condition, 1);
    if (bound->parent == condition->parent ||
        (bound->op == IR_QUERY &&
         (bound->query.what == IR_LOCAL_ID || bound->query.what == IR_LANE)))
        return end;
    ir_node *limit = widen_first(&l->w, ir_arg(condition, 1));
    if (ir_has_flag(condition, IR_SIGNED))
        limit = ir_binary_const(b, IR_SMAX, limit, 0);
    limit = ir_binary(b, IR_UMIN, limit, end);
    return op == IR_SLT || op == IR_ULT
               ? limit
               : ir_binary(b, IR_UMIN, ir_binary_const(b, IR_ADD, limit, 1), end);
}

/* A block that is all under `if (local_id < bound)` need not run past the bound. */
static ir_node *row_end(looper *l, const ir_block *block, ir_node *end) {
    const ir_node *guard = only_effect(block);
    if (!guard || guard->op != IR_IF || guard->blocks[1].first)
        return end;
    return limit_by(l, ir_arg(guard, 0), end);
}

/* Rows. */

static ir_node *run_any_case(looper *l, const ir_block *block, ir_node *left) {
    ir_builder *b = &l->w.f.r.b;
    uint32_t lanes = l->layout->lanes;
    ir_node *mask = ir_int(b, IR_BOOL, 1);
    if (left) {
        ir_node *count = ir_resize(b, IR_I32, ir_binary_const(b, IR_UMIN, left, lanes), false);
        mask = ir_binary(b, IR_SLT, ir_ramp(b, (ir_type){IR_I32, lanes}, 0, 1), count);
    }
    widen_prepare(&l->w, block, lanes, false);
    widen_block(&l->w, block, mask);
    return ir_int(b, IR_I32, lanes);
}

static bool is_multiple(const ir_node *end, uint32_t lanes) {
    return end->op == IR_CONST && end->bits % lanes == 0;
}

/* Gives the number of items that it covered. */
static ir_node *run_step(looper *l, const ir_block *block, ir_node *x, ir_node *end,
                         lane_choice choice) {
    ir_builder *b = &l->w.f.r.b;
    if (choice.is_scalar) {
        rewrite_block(&l->w.f.r, block);
        return ir_int(b, IR_I32, 1);
    }
    uint32_t common_lanes = choice.common_lanes;
    ir_node *left = ir_binary(b, IR_SUB, end, x);
    ir_node *masked_left = is_multiple(end, l->layout->lanes) ? NULL : left;
    if (!common_lanes)
        return run_any_case(l, block, masked_left);
    ir_node *is_common = widen_prepare(&l->w, block, common_lanes, true);
    bool stays_aligned = common_lanes == l->layout->lanes || ir_is_const(is_common, 1);
    if (!is_multiple(end, common_lanes) || !stays_aligned)
        is_common = ir_binary(b, IR_AND, is_common,
                              ir_binary(b, IR_ULE, ir_int(b, left->type.kind, common_lanes), left));
    ir_begin_if(b, is_common);
    widen_block(&l->w, block, ir_int(b, IR_BOOL, 1));
    ir_else(b, IR_LIST(ir_int(b, IR_I32, common_lanes)));
    return ir_end_if(b, IR_LIST(run_any_case(l, block, masked_left))).items[0];
}

static lane_choice choose_lanes(looper *l, const ir_block *block, const ir_node *end) {
    uniformity *shapes = &l->w.f.shapes;
    shapes->assumes_early_tests = true;
    uniformity_analyse(shapes, block);
    lane_choice choice = cpu_choose_lanes(l->w.f.r.b.memory, l->layout, shapes, block);
    while (end->op == IR_CONST && choice.common_lanes > end->bits)
        choice.common_lanes = choice.common_lanes > l->layout->lanes ? choice.common_lanes / 2 : 0;
    choice.is_scalar =
        choice.is_scalar || (ir_is_const(end, 1) && l->layout->max_lanes > l->layout->lanes);
    return choice;
}

static void run_row(looper *l, const ir_block *block, ir_node *row_start) {
    ir_builder *b = &l->w.f.r.b;
    lane_id lane = l->layout->lane;
    range row = l->layout->has_strips ? l->strip : item_range(l, lane.axis);
    lane_choice choice = choose_lanes(l, block, row.end);
    uint32_t lanes = choice.is_scalar      ? 1
                     : choice.common_lanes ? choice.common_lanes
                                           : l->layout->lanes;
    l->most_lanes = lanes > l->most_lanes ? lanes : l->most_lanes;
    ir_node *x = counted_begin(b, row.begin, row_end(l, block, row.end), NULL);
    if (l->layout->ids.has_groups) {
        x->facts = (ir_facts){0, l->layout->ids.max_group_items + MAX_LANES, 0};
        widen_answer(&l->w, IR_LANE, 1, ir_binary(b, IR_ADD, row_start, x));
    } else if (l->layout->ids.max_id) {
        x->facts = (ir_facts){0, l->layout->ids.max_id + MAX_LANES, 0};
    }
    widen_answer(&l->w, lane.what, lane.axis, x);
    ir_name(x, AXIS_NAMES[lane.axis]); /* unless it now has the user's */
    widen_answer(&l->w, IR_LANE, 0, ir_int(b, IR_I32, 0));
    ir_node *step = run_step(l, block, x, row.end, choice);
    b->place = NULL;
    ir_end_loop(b, IR_LIST(ir_binary(b, IR_ADD, x, ir_resize(b, x->type.kind, step, false))));
}

/* `row` counts the rows of the group that come before, on the axes from `axes` up. */
static void run_rows(looper *l, const ir_block *block, uint32_t axes, ir_node *row) {
    ir_builder *b = &l->w.f.r.b;
    bool has_groups = l->layout->ids.has_groups;
    if (!axes) {
        run_row(l, block, row);
        return;
    }
    uint32_t axis = axes - 1;
    if (has_groups)
        row = ir_binary(b, IR_MUL, row, local_size(l, axis));
    if (axis == l->layout->lane.axis || l->layout->ids.is_flat) {
        run_rows(l, block, axis, row);
        return;
    }
    range along = item_range(l, axis);
    ir_node *id = counted_begin(b, along.begin, along.end, NULL);
    widen_answer(&l->w, l->layout->lane.what, axis, id);
    ir_name(id, AXIS_NAMES[axis]);
    run_rows(l, block, axis, has_groups ? ir_binary(b, IR_ADD, row, id) : row);
    counted_end(b, id);
}

static void run_strips(looper *l, const ir_block *block) {
    ir_builder *b = &l->w.f.r.b;
    range row = item_range(l, l->layout->lane.axis);
    l->strip.begin = counted_begin(b, row.begin, row.end, "strip");
    l->strip.end = ir_binary(
        b, IR_ADD, l->strip.begin,
        ir_binary_const(b, IR_UMIN, ir_binary(b, IR_SUB, row.end, l->strip.begin), STRIP_ITEMS));
    run_rows(l, block, axis_count(l), NULL);
    ir_end_loop(b, IR_LIST(l->strip.end));
}

static bool visit(rewriter *r, ir_node *old) {
    looper *l = (looper *)r;
    r->b.place = old->op == IR_ITEMS ? NULL : r->b.place; /* the loops are on no line */
    if (old->op == IR_ITEMS && l->layout->has_strips)
        run_strips(l, old->blocks);
    else if (old->op == IR_ITEMS)
        run_rows(l, old->blocks, axis_count(l), ir_int(&r->b, IR_I32, 0));
    return old->op == IR_ITEMS || (old->op == IR_QUERY && old->query.what == IR_GROUP_ID);
}

static void run_groups(looper *l, const ir_block *body, uint32_t axes) {
    if (!axes) {
        rewrite_block(&l->w.f.r, body);
        return;
    }
    ir_builder *b = &l->w.f.r.b;
    uint32_t axis = axes - 1;
    ir_node *id = counted_begin(b, launch_field(l, IR_BOX_BEGIN, axis),
                                launch_field(l, IR_BOX_END, axis), "group");
    widen_answer(&l->w, IR_GROUP_ID, axis, id);
    run_groups(l, body, axis);
    b->place = NULL;
    counted_end(b, id);
}

ir_function *pass_cpu_loops(arena *memory, const ir_function *function, const cpu_layout *layout,
                            uint32_t *most_lanes) {
    looper l = {.w.f.r.visit = visit, .most_lanes = 1, .layout = layout};
    widen_begin(&l.w, memory, function, layout->lane);
    run_groups(&l, &function->body, layout->ids.has_groups ? axis_count(&l) : 0);
    *most_lanes = l.most_lanes;
    return rewrite_end(&l.w.f.r, function);
}
