/* The order of the passes for a GPU. Each API starts as CUDA does, and then lowers what it lacks.
 */
#include "compiler/pipeline.h"
#include "passes/fragment/fragment.h"
#include "passes/gpu/gpu.h"
#include "passes/shader/shader.h"

#include <string.h>

enum {
    WALK_TRIPS = 8,
    STRIDE_TRIPS = 4,
    DEFAULT_GROUP_ITEMS = 64,
    DEFAULT_BUFFERS = 16,
    DEFAULT_TARGETS = 4,
    DEFAULT_TEXTURES = 16
};

/* One way to run the kernel. */
typedef struct candidate {
    ir_function *function;
    gpu_layout layout;
    double cycles;
} candidate;

static gpu_layout layout_of(const pipeline *p, const id_rules *ids) {
    const compiler_variant *variant = p->variant;
    bool has_subgroups = !(variant->device.lacks & COMPILER_LACKS_SUBGROUPS) &&
                         ids->subgroup_items <= 32 && p->language->entry != DIALECT_ENTRY_OPENCL;
    return (gpu_layout){.signature = p->signature,
                        .rank = variant->rank,
                        .uses_groups = ids->has_groups,
                        .local_size = {ids->local_size[0], ids->local_size[1], ids->local_size[2]},
                        .is_whole = variant->is_whole,
                        .is_aligned = variant->is_aligned,
                        .is_disjoint = variant->is_disjoint,
                        .has_no_offset = variant->has_no_offset,
                        .is_small = variant->is_small,
                        .is_large = variant->is_large,
                        .has_round_rows = variant->has_round_rows,
                        .has_only_words = p->language->entry == DIALECT_ENTRY_SHADER &&
                                          !p->language->has_addresses,
                        .subgroup_items = has_subgroups ? ids->subgroup_items : 0,
                        .lanes = 1};
}

static candidate with_lanes(arena *memory, const ir_function *function, gpu_layout layout,
                            uint32_t lanes) {
    layout.lanes = lanes;
    ir_function *threads =
        RUN(scalars, memory, RUN(gpu_threads, memory, function, &layout), &layout);
    threads = RUN(merge, memory, RUN(address, memory, threads, layout.is_small), &layout);
    return (candidate){threads, layout, gpu_estimate_cycles(memory, threads, &layout)};
}

/* Null if nothing in the launch speaks against it. */
static const char *reason_not_to_widen(const pipeline *p, const gpu_layout *layout) {
    if (p->survey.uses_subgroups)
        return "it uses subgroups";
    bool is_known = layout->uses_groups ? layout->is_large && layout->local_size[0]
                                        : layout->rank == 1 || (layout->rank && layout->is_large);
    return is_known ? NULL : "the launch is small";
}

static uint32_t count_accesses(const ir_function *function) {
    uint32_t count = 0;
    IR_EACH_NESTED (node, &function->body)
        count += ir_is_access(node) && node->access.space == IR_GLOBAL;
    return count;
}

static candidate fastest(arena *memory, const ir_function *function, gpu_layout layout,
                         uint32_t most) {
    candidate best = with_lanes(memory, function, layout, most);
    for (uint32_t lanes = most / 2; lanes; lanes /= 2) {
        if (lanes > 1 && lanes < best.layout.lanes / 2)
            continue; /* fewer lanes have stopped helping, but one is a case of its own */
        candidate narrower = with_lanes(memory, function, layout, lanes);
        best = narrower.cycles < best.cycles ? narrower : best;
    }
    return best;
}

/* Its function is null if the kernel is best left as it was written. */
static candidate best_widened(const pipeline *p, ir_function *function) {
    arena *memory = p->memory;
    id_rules ids = pipeline_id_rules(p);
    gpu_layout layout = layout_of(p, &ids);
    gpu_limit limit = {1, reason_not_to_widen(p, &layout), NULL};
    const bool may_widen = !limit.reason;
    if (!may_widen && !p->unit->notes)
        return (candidate){0};
    function = pipeline_unroll(memory, RUN(ids, memory, function, &ids), UNROLL_AS_ASKED);
    function = pipeline_unroll(memory, function, UNROLL_FOR_THREADS);
    if (ir_block_contains(&function->body, IR_LOOP))
        function = RUN(induction, memory, function);
    function = RUN(address, memory, function, layout.is_small);
    ir_function *batched = RUN(batches, memory, function,
                               (batch_rules){gpu_lane_id(&layout), WALK_TRIPS, BATCH_WALKS});
    function = batched ? RUN(address, memory, batched, layout.is_small) : function;
    limit = may_widen ? gpu_limit_lanes(memory, function, &layout) : limit;
    const uint32_t forced = p->variant->lanes;
    candidate best =
        forced ? with_lanes(memory, function, layout, forced < limit.lanes ? forced : limit.lanes)
               : fastest(memory, function, layout, limit.lanes);
    if (best.layout.lanes < limit.lanes)
        limit = (gpu_limit){best.layout.lanes,
                            forced ? "that was asked for" : "more would be slower", NULL};
    explain_lanes(p, limit.lanes, limit.reason, limit.place);
    explain_accesses(p, function, gpu_lane_id(&layout), best.function, limit.lanes);
    /* With one lane, unrolling may still have joined an item's own accesses. */
    bool is_better = limit.lanes > 1 || (layout.is_large && 3 * count_accesses(best.function) <=
                                                                2 * count_accesses(function));
    return may_widen && is_better ? best : (candidate){0};
}

/* A thread with one item gets several trips' loads under way at once instead. */
static ir_function *with_loads_together(arena *memory, ir_function *function,
                                        const gpu_layout *layout, compiler_plan *plan) {
    function = RUN(hoist, memory, function, layout->is_disjoint);
    plan->wants_registers = gpu_unroll_shared_loops(memory, function, layout);
    ir_function *in_blocks = RUN(rows, memory, function, layout);
    function = in_blocks ? in_blocks : function;
    const batch_rules rules = {gpu_lane_id(layout), STRIDE_TRIPS, BATCH_STRIDES};
    ir_function *batched = RUN(batches, memory, function, rules);
    return batched ? batched : function;
}

static ir_function *on_threads(const pipeline *p, ir_function *function, compiler_plan *plan) {
    arena *memory = p->memory;
    pipeline ungrouped = *p;
    ir_function *freed = pipeline_ungroup(&ungrouped, function);
    candidate best = best_widened(&ungrouped, freed ? freed : function);
    plan->item_cost = pipeline_item_cost(&function->body);
    if (best.function) {
        plan->lanes = best.layout.lanes;
        plan->is_skewed = best.layout.is_skewed;
        plan->ignores_groups = freed;
        return best.function;
    }
    id_rules ids = pipeline_id_rules(p);
    ids.is_flat = plan->is_flat;
    gpu_layout layout = layout_of(p, &ids);
    function = pipeline_unroll(memory, RUN(ids, memory, function, &ids), UNROLL_AS_ASKED);
    plan->lanes = 1;
    plan->wants_large_blocks = !ids.has_groups && gpu_items_share_loads(memory, function);
    if (ir_block_contains(&function->body, IR_LOOP))
        function = with_loads_together(memory, function, &layout, plan);
    function = layout.is_small ? RUN(strength, memory, function) : function;
    return RUN(merge, memory, RUN(gpu_threads, memory, function, &layout), &layout);
}

static ir_function *with_packed_arithmetic(const pipeline *p, ir_function *function) {
    const bool is_cuda = p->language->entry == DIALECT_ENTRY_VALUES;
    const uint32_t lacks = p->variant->device.lacks;
    const packed_rules rules = {.has_halves = is_cuda,
                                .picks_bytes = is_cuda,
                                .orders_as_halves =
                                    p->variant->device.extras & DEVICE_ORDERS_HALVES};
    if (rules.orders_as_halves || !(lacks & COMPILER_LACKS_FAST_PAIRS))
        function = RUN(packed, p->memory, function, rules);
    const gpu_dots dots = lacks & COMPILER_LACKS_DOTS ? GPU_DOTS_NONE
                          : is_cuda                   ? GPU_DOTS_OF_SHORTS_TOO
                                                      : GPU_DOTS_OF_BYTES;
    if (dots != GPU_DOTS_NONE)
        function = RUN(products, p->memory, function, dots);
    return RUN(dots, p->memory, function, dots);
}

/* OpenCL C and GLSL ES have no packed arithmetic. */
static ir_function *for_threads(const pipeline *p, ir_function *function, compiler_plan *plan) {
    function = on_threads(p, function, plan);
    if (p->language->entry == DIALECT_ENTRY_VALUES || p->language->has_addresses)
        function = with_packed_arithmetic(p, function);
    const bool is_shader = p->language->entry == DIALECT_ENTRY_SHADER;
    ir_function *hidden = is_shader ? NULL : RUN(signed_fields, p->memory, function);
    return hidden ? hidden : function;
}

/* For targets on which every item of a group must reach each barrier. */
static ir_function *with_whole_barriers(arena *memory, ir_function *function) {
    if (!ir_block_contains(&function->body, IR_BARRIER))
        return function;
    return RUN(votes, memory, RUN(converge, memory, function));
}

/* Replaces the arithmetic that a shader's driver lacks or gets wrong. */
static ir_function *with_sound_arithmetic(const pipeline *p, ir_function *function) {
    arena *memory = p->memory;
    const uint32_t lacks = p->variant->device.lacks;
    const uint32_t extras = p->variant->device.extras;
    const bool is_rough = lacks & COMPILER_LACKS_IEEE_FLOATS;
    const emulate_rules emulated = {.lacks_fma = lacks & COMPILER_LACKS_FMA,
                                    .has_rough_division =
                                        is_rough && !(extras & DEVICE_DIVIDES_EXACTLY),
                                    .has_rough_roots = is_rough,
                                    .has_only_words = !p->language->has_addresses,
                                    .has_rough_halves = !(extras & DEVICE_ROUNDS_HALVES)};
    if (emulated.lacks_fma || is_rough || emulated.has_only_words || emulated.has_rough_halves)
        function = pipeline_promote(
            memory, RUN(inline, memory, RUN(emulate, memory, function, emulated), &p->rules));
    if (lacks & COMPILER_LACKS_SOUND_UNIFORM_PATH)
        function = RUN(swaps, memory, RUN(uniform_path, memory, function));
    if (emulated.has_only_words || lacks & COMPILER_LACKS_EXACT_ZEROS)
        function = RUN(opaque, memory, function, lacks & COMPILER_LACKS_PRECISE);
    return function;
}

/* A shader's subgroups need not follow the order of a group that has several rows. */
static ir_function *for_shader(const pipeline *p, ir_function *function, compiler_plan *plan) {
    arena *memory = p->memory;
    plan->is_flat = p->survey.uses_subgroups;
    array_rules rules = {.signature = p->signature,
                         .has_only_arrays = !p->language->has_addresses,
                         .checks_pointers = !p->language->has_addresses,
                         .buffer_count = p->variant->device.buffer_count
                                             ? p->variant->device.buffer_count
                                             : DEFAULT_BUFFERS,
                         .is_flat = plan->is_flat,
                         .is_disjoint = p->variant->is_disjoint,
                         .push_bytes = p->language->push_bytes};
    function = with_sound_arithmetic(p, for_threads(p, function, plan));
    function = with_whole_barriers(memory, function);
    plan->footprint = footprint_of(memory, p->signature, function);
    if (p->variant->device.lacks & COMPILER_LACKS_FENCES)
        function = RUN(fences, memory, function);
    if (p->variant->device.lacks & COMPILER_LACKS_LONG_LOOPS)
        function = RUN(loop_check, memory, RUN(spare_lanes, memory, function));
    return RUN(hoist, memory, RUN(arrays, memory, function, &rules, &plan->block), false);
}

static bool filters_textures(const ir_function *function) {
    IR_EACH_NESTED (node, &function->body)
        if (node->op == IR_CALL && strcmp(node->callee->name, "texture_filter_2d") == 0)
            return true;
    return false;
}

/* The last passes for GLSL ES. */
static ir_function *with_only_words(arena *memory, ir_function *function, compiler_plan *plan) {
    plan->filters_textures = filters_textures(function);
    return RUN(short_integers, memory, RUN(long_integers, memory, function));
}

static ir_function *for_es(const pipeline *p, ir_function *function, compiler_plan *plan) {
    const compiler_variant *variant = p->variant;
    function =
        RUN(aliases, p->memory, for_shader(p, function, plan), &plan->block, variant->is_disjoint);
    for (uint32_t axis = 0; axis < 3; axis++)
        plan->group_size[axis] = variant->local_size[0] ? variant->local_size[axis]
                                 : axis                 ? 1
                                                        : DEFAULT_GROUP_ITEMS;
    if (p->survey.traits.uses_groups && !plan->ignores_groups)
        plan->group_size[0] /= plan->lanes;
    plan->dynamic_local_bytes = variant->dynamic_local_bytes;
    return with_only_words(p->memory, function, plan);
}

/* No texture is too large for 32-bit offsets. */
static ir_function *for_fragments(const pipeline *p, ir_function *function, compiler_plan *plan) {
    arena *memory = p->memory;
    const compiler_variant *variant = p->variant;
    const compiler_abilities *device = &variant->device;
    id_rules ids = pipeline_id_rules(p);
    const uint32_t axis_count = p->signature->form->axis_count;
    ids.rank = axis_count < 3 ? axis_count : 3;
    const fragment_rules rules = {p->signature,
                                  ids.rank,
                                  device->target_count ? device->target_count : DEFAULT_TARGETS,
                                  device->texture_count ? device->texture_count : DEFAULT_TEXTURES,
                                  !(device->lacks & COMPILER_LACKS_FRAGMENT_STORAGE),
                                  variant->has_round_rows};
    function = with_sound_arithmetic(
        p, pipeline_unroll(memory, RUN(ids, memory, function, &ids), UNROLL_FOR_LANES));
    plan->item_cost = pipeline_item_cost(&function->body);
    if (device->lacks & COMPILER_LACKS_FRAGMENT_SUBNORMALS)
        function = RUN(subnormals, memory, function);
    plan->fragments.watches_subnormals = fragment_has_status(function);
    if (device->lacks & COMPILER_LACKS_LONG_LOOPS)
        function = RUN(loop_check, memory, function);
    fragment_lay_out(memory, function, &rules, &plan->fragments);
    plan->lanes = plan->fragments.outputs[0].lanes;
    explain_lanes(p, plan->lanes, "a fragment writes a whole texel", NULL);
    if (p->unit->notes)
        explain_accesses(p, RUN(address, memory, function, true), (lane_id){IR_GLOBAL_ID, 0}, NULL,
                         1);
    function = pipeline_promote(memory, RUN(fragments, memory, function, &rules, &plan->fragments));
    function = RUN(address, memory, function, true);
    if (variant->is_aligned)
        function = RUN(texels, memory, function);
    const gpu_layout layout = layout_of(p, &ids);
    const array_rules arrays = {
        .signature = p->signature, .has_only_arrays = true, .buffer_count = 2 * KERNEL_MAX_BUFFERS};
    function = RUN(arrays, memory, RUN(merge, memory, function, &layout), &arrays, &plan->block);
    return with_only_words(memory, RUN(hoist, memory, function, false), plan);
}

ir_function *pipeline_for_gpu(const pipeline *p, ir_function *function, compiler_plan *plan) {
    switch (p->language->entry) {
    case DIALECT_ENTRY_OPENCL:
        function = with_whole_barriers(p->memory, for_threads(p, function, plan));
        return ir_block_contains(&function->body, IR_BARRIER) ? RUN(rejoin, p->memory, function)
                                                              : function;
    case DIALECT_ENTRY_SHADER:
        return (p->language->has_addresses ? for_shader : for_es)(p, function, plan);
    case DIALECT_ENTRY_FRAGMENT: return for_fragments(p, function, plan);
    default: return for_threads(p, function, plan);
    }
}
