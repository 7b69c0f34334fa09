/* The order of the passes, for each kind of device. */
#include "compiler/unit.h"
#include "passes/passes.h"

enum {
    UNROLL_ROUNDS = 4,
    DEFAULT_GROUP_ITEMS = 64,
    DEFAULT_BUFFERS = 16,
    GUESSED_TRIPS = 16,
    MIN_GROUP_LANES = 8
};

typedef struct pipeline {
    inline_rules rules; /* first, for body_of() */
    compiler_unit *unit;
    arena *memory;
    emitter *out;
    const compiler_variant *variant;
    const kernel_signature *signature;
    const dialect *language;
    kernel_survey survey;
} pipeline;

static ir_function *checked(arena *memory, ir_function *function, const char *stage) {
#ifdef RUNNEL_VALIDATE_IR
    if (function)
        ir_validate(memory, function, stage);
#else
    (void)memory;
    (void)stage;
#endif
    return function;
}

/* RUN(pass, memory, function, ...) */
#define RUN(pass, memory, ...) checked(memory, pass_##pass(memory, __VA_ARGS__), #pass)

static ir_function *promoted(arena *memory, ir_function *function) {
    for (ir_function *next = RUN(promote, memory, function); next;
         next = RUN(promote, memory, function))
        function = RUN(fold, memory, RUN(ssa, memory, next));
    return function;
}

/* What is the same for every device and variant is done once for each function. */
static const ir_function *prepared(compiler_unit *unit, ir_function *source) {
    if (source->prepared)
        return source->prepared;
    arena *memory = &unit->passes;
    ir_function *function = source->is_builtin ? library_find(unit, source->name) : source;
    if (!function->prepared) {
        ir_function *structured =
            RUN(restructure, memory, checked(memory, function, "the front end"));
        function->prepared =
            RUN(fuse, &unit->memory, promoted(memory, RUN(ssa, memory, structured)));
    }
    return source->prepared = function->prepared;
}

static void print_out_of_line(const pipeline *p, ir_function *callee) {
    pipeline own = *p;
    own.rules.signature = NULL;
    ir_function *function =
        promoted(p->memory, RUN(inline, p->memory, prepared(p->unit, callee), &own.rules));
    if (p->language->has_wide_access)
        function = RUN(scalars, p->memory, function, false);
    emit_function(p->out, callee->name, function);
}

static const ir_function *body_of(const inline_rules *rules, const ir_node *call, bool is_bulky) {
    const pipeline *p = (const pipeline *)rules;
    const char *name = call->callee->name;
    if (call->callee->is_builtin && emit_has_builtin(p->out, name))
        return NULL;
    if (!is_bulky || !p->language->function_prefix)
        return prepared(p->unit, call->callee);
    if (!emit_has_function(p->out, name))
        print_out_of_line(p, call->callee);
    return NULL;
}

static const uint32_t *const *known_words(const pipeline *p, const kernel_signature *signature) {
    const uint32_t **words = ARENA_ARRAY(p->memory, const uint32_t *, signature->param_count);
    for (uint32_t i = 0, known = 0; i < signature->param_count && known < p->variant->known_count;
         i++)
        if (signature->params[i].role == KERNEL_TEXTURE ||
            signature->params[i].role == KERNEL_SAMPLER)
            words[i] = &p->variant->known_words[known++];
    return words;
}

static id_rules id_rules_of(const pipeline *p) {
    const compiler_variant *variant = p->variant;
    id_rules ids = {.rank = variant->rank,
                    .max_group_items = COMPILER_MAX_GROUP_ITEMS,
                    .subgroup_items = variant->device.subgroup_items
                                          ? variant->device.subgroup_items
                                          : COMPILER_SUBGROUP_ITEMS,
                    .max_id = variant->is_small ? COMPILER_SMALL_ITEMS - 1 : 0,
                    .has_no_offset = variant->has_no_offset,
                    .has_groups = p->survey.traits.uses_groups};
    for (uint32_t axis = 0; ids.has_groups && variant->local_size[0] && axis < 3; axis++)
        ids.local_size[axis] = variant->local_size[axis] ? variant->local_size[axis] : 1;
    return ids;
}

static ir_function *unrolled(arena *memory, ir_function *function) {
    for (uint32_t round = 0; round < UNROLL_ROUNDS; round++) {
        ir_function *next = RUN(unroll, memory, function);
        if (!next)
            break;
        function = promoted(memory, next);
    }
    return function;
}

static uint64_t item_cost(const ir_block *block) {
    uint64_t cost = 0;
    IR_EACH (node, block) {
        cost += ir_ops[node->op].cost;
        for (uint32_t i = 0; i < ir_block_count(node); i++)
            cost += item_cost(&node->blocks[i]) * (node->op == IR_LOOP ? GUESSED_TRIPS : 1);
    }
    return cost < UINT32_MAX ? cost : UINT32_MAX;
}

/* Lanes run along the rows of a group, unless those are too short or would split subgroups. */
static cpu_layout cpu_layout_of(const pipeline *p, const dialect *language) {
    cpu_layout layout = {.ids = id_rules_of(p),
                         .register_bytes = language->register_bytes,
                         .register_count = language->register_bytes == 64 ? 32 : 16,
                         .has_cheap_masks = language->register_bytes == 64,
                         .lanes = language->register_bytes / 4,
                         .max_lanes = MAX_LANES};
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

static ir_function *for_cpu(const pipeline *p, ir_function *function, const dialect *language,
                            compiler_plan *plan) {
    arena *memory = p->memory;
    bool is_small = p->variant->is_small;
    cpu_layout layout = cpu_layout_of(p, language);
    function = unrolled(memory, RUN(ids, memory, function, &layout.ids));
    if (ir_block_contains(&function->body, IR_LOOP))
        function = RUN(induction, memory, function);
    plan->item_cost = item_cost(&function->body);
    if (ir_block_contains(&function->body, IR_BARRIER))
        function = RUN(converge, memory, function);
    function = RUN(split, memory, function);
    if (ir_block_contains(&function->body, IR_SLOT))
        function = RUN(spread, memory, function, &layout);
    function = RUN(address, memory, function, is_small);
    if (!layout.ids.has_groups)
        cpu_choose_order(memory, function, &layout);
    ir_function *batched = RUN(walks, memory, function, layout.lane);
    if (batched)
        function = RUN(address, memory, batched, is_small);
    function = RUN(combine, memory, function, layout.lane, p->variant->is_disjoint);
    function =
        RUN(address, memory, RUN(cpu_loops, memory, function, &layout, &plan->lanes), is_small);
    function = RUN(narrow, memory, function, layout.register_bytes);
    plan->lane_axis = layout.lane.axis;
    function = RUN(registers, memory, function, layout.register_bytes);
    return p->variant->is_disjoint ? RUN(defer, memory, function) : function;
}

/* Null if one item a thread is better. Rows need subgroups, to share the work at their ends. */
static ir_function *widened_for_gpu(const pipeline *p, ir_function *function, gpu_layout layout,
                                    compiler_plan *plan) {
    arena *memory = p->memory;
    if (layout.uses_groups ||
        !(layout.rank == 1 || (layout.rank && layout.is_large && layout.subgroup_items)))
        return NULL;
    function = RUN(address, memory, unrolled(memory, function), layout.is_small);
    function = RUN(combine, memory, function, (lane_id){IR_GLOBAL_ID, 0}, p->variant->is_disjoint);
    gpu_choose_lanes(memory, function, &layout);
    if (layout.lanes == 1)
        return NULL;
    function = RUN(address, memory, RUN(gpu_threads, memory, function, &layout), layout.is_small);
    if (!gpu_accesses_are_wide(function, &layout))
        return NULL;
    plan->lanes = layout.lanes;
    plan->anchor_param = layout.anchor_param;
    plan->anchor_bytes = layout.anchor_bytes;
    return function;
}

static ir_function *for_gpu(const pipeline *p, ir_function *function, compiler_plan *plan) {
    arena *memory = p->memory;
    const compiler_variant *variant = p->variant;
    id_rules ids = id_rules_of(p);
    ids.is_flat = plan->is_flat;
    gpu_layout layout = {.rank = variant->rank,
                         .uses_groups = ids.has_groups,
                         .is_whole = variant->is_whole,
                         .is_aligned = variant->is_aligned,
                         .has_no_offset = variant->has_no_offset,
                         .is_small = variant->is_small,
                         .is_large = variant->is_large,
                         .subgroup_items = (variant->device.lacks & COMPILER_LACKS_SUBGROUPS) ||
                                                   ids.subgroup_items > 32
                                               ? 0
                                               : ids.subgroup_items,
                         .lanes = 1,
                         .anchor_param = -1};
    function = RUN(ids, memory, function, &ids);
    plan->item_cost = item_cost(&function->body);
    ir_function *threads = widened_for_gpu(p, function, layout, plan);
    if (!threads) {
        plan->lanes = 1;
        plan->wants_large_blocks = !ids.has_groups && gpu_items_share_loads(memory, function);
        threads = RUN(gpu_threads, memory,
                      variant->is_small ? RUN(strength, memory, function) : function, &layout);
    }
    return RUN(scalars, memory, threads, variant->is_aligned);
}

/* For targets on which every item of a group must reach each barrier. */
static ir_function *with_whole_barriers(arena *memory, ir_function *function) {
    if (!ir_block_contains(&function->body, IR_BARRIER))
        return function;
    return RUN(votes, memory, RUN(converge, memory, function));
}

/* A shader's subgroups need not follow the order of a group that has several rows. */
static ir_function *for_shader(const pipeline *p, ir_function *function, compiler_plan *plan) {
    arena *memory = p->memory;
    plan->is_flat = p->survey.uses_subgroups;
    array_rules rules = {.signature = p->signature,
                         .has_only_arrays = !p->language->has_addresses,
                         .buffer_count = p->variant->device.buffer_count
                                             ? p->variant->device.buffer_count
                                             : DEFAULT_BUFFERS,
                         .is_flat = plan->is_flat,
                         .is_disjoint = p->variant->is_disjoint,
                         .push_bytes = p->language->push_bytes};
    const uint32_t lacks = p->variant->device.lacks;
    function = for_gpu(p, function, plan);
    emulate_rules emulated = {lacks & COMPILER_LACKS_FMA, lacks & COMPILER_LACKS_IEEE_FLOATS,
                              rules.has_only_arrays};
    if (emulated.lacks_fma || emulated.has_rough_floats || emulated.has_only_words)
        function = promoted(
            memory, RUN(inline, memory, RUN(emulate, memory, function, emulated), &p->rules));
    if (lacks & COMPILER_LACKS_UNIFORM_BYTE_SHIFTS)
        function = RUN(byte_shifts, memory, function);
    if (rules.has_only_arrays || lacks & COMPILER_LACKS_EXACT_ZEROS)
        function = RUN(opaque, memory, function, lacks & COMPILER_LACKS_PRECISE);
    function = with_whole_barriers(memory, function);
    plan->footprint = footprint_of(memory, p->signature, function);
    if (lacks & COMPILER_LACKS_LONG_LOOPS)
        function = RUN(loop_check, memory, function);
    return RUN(hoist, memory, RUN(arrays, memory, function, &rules, &plan->block));
}

static ir_function *for_es(const pipeline *p, ir_function *function, compiler_plan *plan) {
    const compiler_variant *variant = p->variant;
    function =
        RUN(aliases, p->memory, for_shader(p, function, plan), &plan->block, variant->is_disjoint);
    for (uint32_t axis = 0; axis < 3; axis++)
        plan->group_size[axis] = variant->local_size[0] ? variant->local_size[axis]
                                 : axis                 ? 1
                                                        : DEFAULT_GROUP_ITEMS;
    plan->dynamic_local_bytes = variant->dynamic_local_bytes;
    return RUN(short_integers, p->memory, RUN(long_integers, p->memory, function));
}

const dialect *pipeline_dialect(compiler_target target) {
    static const dialect *const dialects[] = {[COMPILER_C_GENERIC] = &DIALECT_C_GENERIC,
                                              [COMPILER_C_AVX2] = &DIALECT_C_AVX2,
                                              [COMPILER_C_AVX512] = &DIALECT_C_AVX512,
                                              [COMPILER_C_AVX512_VBMI] = &DIALECT_C_AVX512_VBMI,
                                              [COMPILER_CUDA] = &DIALECT_CUDA,
                                              [COMPILER_OPENCL] = &DIALECT_OPENCL,
                                              [COMPILER_GLSL] = &DIALECT_GLSL,
                                              [COMPILER_GLSL_ES] = &DIALECT_GLSL_ES};
    return dialects[target];
}

static uint32_t swapped_kinds(uint32_t lacks) {
    return (lacks & COMPILER_LACKS_FLOAT_ATOMICS ? 1U << IR_F32 : 0) |
           (lacks & COMPILER_LACKS_DOUBLE_ATOMICS ? 1U << IR_F64 : 0);
}

compiler_plan pipeline_run(compiler_unit *unit, uint32_t kernel, compiler_target target,
                           const compiler_variant *variant, bool has_siblings, emitter *out) {
    const kernel_signature *signature = front_kernel_signature(unit->front, kernel);
    const dialect *language = pipeline_dialect(target);
    pipeline p = {.rules = {.body_of = body_of,
                            .has_fma = target != COMPILER_C_GENERIC &&
                                       !(variant->device.lacks & COMPILER_LACKS_FMA)},
                  .unit = unit,
                  .memory = &unit->passes,
                  .out = out,
                  .variant = variant,
                  .signature = signature,
                  .language = language,
                  .survey = survey_kernel(unit, kernel)};
    p.rules.signature = signature;
    p.rules.hoists_arguments = language->register_bytes != 0;
    p.rules.round_values = variant->round_values;
    p.rules.known_words = known_words(&p, signature);
    ir_function *function =
        RUN(inline, p.memory, prepared(unit, front_lower_kernel(unit->front, kernel)), &p.rules);
    function = promoted(p.memory, function);
    ir_function *placed = RUN(generic, p.memory, function, signature);
    function = placed ? placed : function;

    require_features(p.memory, signature, function,
                     variant->device.lacks |
                         (target == COMPILER_OPENCL ? COMPILER_LACKS_SUBGROUPS : 0U));

    compiler_plan plan = {.anchor_param = -1};
    if (language->register_bytes)
        function = for_cpu(&p, function, language, &plan);
    else if (target == COMPILER_OPENCL)
        function = with_whole_barriers(p.memory, for_gpu(&p, function, &plan));
    else if (target == COMPILER_GLSL_ES)
        function = for_es(&p, function, &plan);
    else
        function =
            (language->entry == DIALECT_ENTRY_SHADER ? for_shader : for_gpu)(&p, function, &plan);
    emit_entry entry = {arena_printf(p.memory, COMPILER_ENTRY_PREFIX "%s", signature->name),
                        signature,
                        function,
                        variant->is_disjoint,
                        plan.block,
                        plan.is_flat,
                        has_siblings,
                        language->entry == DIALECT_ENTRY_OPENCL &&
                            pass_spaces(p.memory, function, signature),
                        swapped_kinds(variant->device.lacks)};
    plan.scratch_bytes = emit_kernel(out, &entry);
    arena_reset(p.memory);
    return plan;
}
