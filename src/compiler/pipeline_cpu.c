/* The order of the passes for a CPU. */
#include "compiler/pipeline.h"
#include "passes/cpu/cpu.h"

enum {
    MIN_GROUP_LANES = 8,
    BATCH_TRIPS = 8
};

/* Lanes run along the rows of a group, unless those are too short or would split subgroups. */
static cpu_layout cpu_layout_of(const pipeline *p, const dialect *language) {
    cpu_layout layout = {.ids = pipeline_id_rules(p),
                         .register_bytes = language->register_bytes,
                         .register_count = language->register_bytes == 64 ? 32 : 16,
                         .has_cheap_masks = language->register_bytes == 64,
                         .lanes = language->register_bytes / 4,
                         .max_lanes = MAX_LANES,
                         .wanted_lanes = p->variant->is_for_debugger ? 1 : p->variant->lanes};
    id_rules *ids = &layout.ids;
    layout.lane.what = ids->has_groups ? IR_LOCAL_ID : IR_GLOBAL_ID;
    uint32_t row = ids->local_size[0];
    bool is_one_row = ids->rank == 1 || ids->local_size[1] * ids->local_size[2] == 1;
    if (p->survey.uses_subgroups || (p->survey.has_volatile && ids->has_groups)) {
        layout.lanes = layout.max_lanes = COMPILER_SUBGROUP_ITEMS;
        ids->is_flat = !is_one_row && (!row || row % COMPILER_SUBGROUP_ITEMS);
    } else if (row && row < MIN_GROUP_LANES) {
        ids->is_flat = !is_one_row;
    } else if (row == MIN_GROUP_LANES && layout.lanes > row) {
        layout.lanes = row;
    }
    return layout;
}

/* Groups of one item run without lanes, unless they need a subgroup's. */
static bool has_lone_items(const cpu_layout *layout) {
    const uint32_t *size = layout->ids.local_size;
    return layout->ids.has_groups && size[0] * size[1] * size[2] == 1 &&
           layout->max_lanes > layout->lanes;
}

static const char *lanes_reason(const pipeline *p, const cpu_layout *layout, uint32_t lanes) {
    if (layout->max_lanes < MAX_LANES)
        return "a subgroup runs in step";
    if (layout->wanted_lanes)
        return "that is nearest to what was asked for";
    return lanes > p->language->register_bytes / 4
               ? "that fills the registers with narrow data, or keeps several busy"
           : lanes > 1 ? "that fills a register, or a row of the group"
                       : "each item walks a range of its own";
}

/* Narrow components travel best as words, unless they need not be taken apart at all. */
static ir_function *combined(const pipeline *p, ir_function *function, lane_id lane) {
    ir_function *vectors = RUN(combine, p->memory, function, lane, p->variant->is_disjoint, false);
    if (vectors == function || cpu_stores_are_even(p->memory, vectors, lane))
        return vectors;
    return RUN(combine, p->memory, function, lane, p->variant->is_disjoint, true);
}

static ir_function *widened(const pipeline *p, ir_function *function, cpu_layout *layout,
                            compiler_plan *plan) {
    arena *memory = p->memory;
    bool is_small = p->variant->is_small;
    if (ir_block_contains(&function->body, IR_LOOP) && !has_lone_items(layout))
        function = RUN(induction, memory, function);
    if (ir_block_contains(&function->body, IR_BARRIER))
        function = RUN(converge, memory, function);
    function = RUN(split, memory, function);
    if (ir_block_contains(&function->body, IR_SLOT) && !has_lone_items(layout))
        function = RUN(spread, memory, function, layout);
    function = RUN(address, memory, function, is_small);
    if (!layout->ids.has_groups)
        cpu_choose_order(memory, function, layout);
    ir_function *batched =
        RUN(batches, memory, function, (batch_rules){layout->lane, BATCH_TRIPS, BATCH_OWN_ROWS});
    if (batched)
        function = RUN(address, memory, batched, is_small);
    function = combined(p, function, layout->lane);
    ir_function *loops = RUN(cpu_loops, memory, function, layout, &plan->lanes);
    explain_lanes(p, plan->lanes, lanes_reason(p, layout, plan->lanes), NULL);
    explain_accesses(p, function, layout->lane, NULL, plan->lanes);
    loops = RUN(address, memory, loops, is_small);
    ir_function *flat = RUN(components, memory, loops);
    loops = RUN(pairs, memory, flat ? flat : loops, layout->register_bytes);
    return RUN(narrow, memory, loops, layout->register_bytes);
}

/* The C compiler does better with indices as they were written than as lanes need them. */
static ir_function *one_at_a_time(const pipeline *p, ir_function *function, cpu_layout layout) {
    layout.wanted_lanes = 1;
    function = RUN(split, p->memory, RUN(strength, p->memory, function));
    return RUN(cpu_loops, p->memory, function, &layout, &(uint32_t){0});
}

ir_function *pipeline_for_cpu(const pipeline *whole, ir_function *function, compiler_plan *plan) {
    pipeline own = *whole, *p = &own;
    arena *memory = p->memory;
    ir_function *freed = pipeline_ungroup(p, function);
    plan->ignores_groups = freed;
    cpu_layout layout = cpu_layout_of(p, p->language);
    function = RUN(ids, memory, freed ? freed : function, &layout.ids);
    ir_function *plain = p->variant->is_for_debugger
                             ? function
                             : pipeline_unroll(memory, function, UNROLL_FOR_LANES);
    plan->item_cost = pipeline_item_cost(&plain->body);
    function = widened(p, plain, &layout, plan);
    if (plan->lanes == 1 && !layout.ids.has_groups && p->variant->is_small)
        function = one_at_a_time(p, plain, layout);
    plan->lane_axis = layout.lane.axis;
    if (p->variant->is_disjoint)
        plan->bypass_item_bytes = cpu_bytes_to_bypass(function, layout.register_bytes);
    if (plan->bypass_item_bytes && p->variant->bypasses_cache)
        function = RUN(bypass, memory, function);
    function = RUN(windows, memory, RUN(registers, memory, function, layout.register_bytes));
    return p->variant->is_disjoint ? RUN(defer, memory, function) : function;
}
