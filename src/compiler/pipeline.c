/* The passes that every kernel goes through, and the choice of those that follow. */
#include "compiler/pipeline.h"

#include "passes/gpu/gpu.h"
#include "passes/shader/shader.h"

enum {
    UNROLL_ROUNDS = 4,
    GUESSED_TRIPS = 16
};

ir_function *pipeline_promote(arena *memory, ir_function *function) {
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
            RUN(fuse, &unit->memory, pipeline_promote(memory, RUN(ssa, memory, structured)));
    }
    return source->prepared = function->prepared;
}

static void print_out_of_line(const pipeline *p, ir_function *callee) {
    pipeline own = *p;
    own.rules.signature = NULL;
    ir_function *function =
        pipeline_promote(p->memory, RUN(inline, p->memory, prepared(p->unit, callee), &own.rules));
    if (p->language->has_wide_access)
        function = RUN(merge, p->memory, function, &(gpu_layout){.lanes = 1});
    emit_function(p->out, callee->name, function);
}

static const ir_function *body_of(const inline_rules *rules, const ir_node *call, bool is_bulky) {
    const pipeline *p = (const pipeline *)rules;
    const char *name = call->callee->name;
    if (!p->out)
        return prepared(p->unit, call->callee);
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

id_rules pipeline_id_rules(const pipeline *p) {
    const compiler_variant *variant = p->variant;
    id_rules ids = {.rank = variant->rank,
                    .max_group_items = COMPILER_MAX_GROUP_ITEMS,
                    .subgroup_items = variant->device.subgroup_items
                                          ? variant->device.subgroup_items
                                          : COMPILER_SUBGROUP_ITEMS,
                    .max_id = variant->is_small ? COMPILER_SMALL_ITEMS - 1 : 0,
                    .has_no_offset = variant->has_no_offset,
                    .has_round_rows = variant->has_round_rows,
                    .has_groups = p->survey.traits.uses_groups};
    for (uint32_t axis = 0; ids.has_groups && variant->local_size[0] && axis < 3; axis++)
        ids.local_size[axis] = variant->local_size[axis] ? variant->local_size[axis] : 1;
    return ids;
}

ir_function *pipeline_unroll(arena *memory, ir_function *function, unroll_aim aim) {
    for (uint32_t round = 0; round < UNROLL_ROUNDS; round++) {
        ir_function *next = RUN(unroll, memory, function, aim);
        if (!next)
            break;
        function = pipeline_promote(memory, next);
    }
    ir_function *settled = aim == UNROLL_AS_ASKED ? NULL : RUN(unswitch, memory, function);
    return settled ? settled : function;
}

ir_function *pipeline_ungroup(pipeline *p, ir_function *function) {
    const uint32_t *size = p->variant->local_size; /* one item asks for a thread of its own */
    if (!p->survey.traits.uses_groups || p->survey.items_cooperate || p->survey.has_volatile ||
        size[0] * size[1] * size[2] <= 1)
        return NULL;
    function = RUN(ungroup, p->memory, function, size);
    p->survey.traits.uses_groups = !function;
    return function;
}

uint64_t pipeline_item_cost(const ir_block *block) {
    uint64_t cost = 0;
    IR_EACH (node, block) {
        cost += ir_ops[node->op].cost;
        for (uint32_t i = 0; i < ir_block_count(node); i++)
            cost +=
                pipeline_item_cost(&node->blocks[i]) * (node->op == IR_LOOP ? GUESSED_TRIPS : 1);
    }
    return cost < UINT32_MAX ? cost : UINT32_MAX;
}

const dialect *pipeline_dialect(compiler_target target) {
    static const dialect *const dialects[] = {[COMPILER_C_GENERIC] = &DIALECT_C_GENERIC,
                                              [COMPILER_C_AVX2] = &DIALECT_C_AVX2,
                                              [COMPILER_C_AVX512] = &DIALECT_C_AVX512,
                                              [COMPILER_C_AVX512_VBMI] = &DIALECT_C_AVX512_VBMI,
                                              [COMPILER_CUDA] = &DIALECT_CUDA,
                                              [COMPILER_OPENCL] = &DIALECT_OPENCL,
                                              [COMPILER_GLSL] = &DIALECT_GLSL,
                                              [COMPILER_GLSL_ES] = &DIALECT_GLSL_ES,
                                              [COMPILER_FRAGMENT] = &DIALECT_FRAGMENT};
    return dialects[target];
}

static uint32_t swapped_kinds(uint32_t lacks) {
    return (lacks & COMPILER_LACKS_FLOAT_ATOMICS ? 1U << IR_F32 : 0) |
           (lacks & COMPILER_LACKS_DOUBLE_ATOMICS ? 1U << IR_F64 : 0);
}

/* Unrolling comes first, as it makes constants of most indices and pointers. */
static ir_function *confined(const pipeline *p, ir_function *function) {
    if (!p->signature->is_stream || !RUN(confine, p->memory, function, p->signature))
        return function;
    function = pipeline_unroll(p->memory, function, UNROLL_FOR_LANES);
    ir_function *safe = RUN(confine, p->memory, function, p->signature);
    return safe ? pipeline_promote(p->memory, safe) : function;
}

/* GLSL ES binds the samplers of filtered textures beside a fragment shader's streams. So that both
 * modes filter alike, a kernel that has no room for that does it in neither. */
static uint32_t usable_extras(const pipeline *p) {
    const compiler_abilities *device = &p->variant->device;
    uint32_t filtered = 0, units = KERNEL_FILTER_SAMPLERS;
    for (uint32_t i = 0; i < p->signature->param_count; i++) {
        const kernel_param *param = &p->signature->params[i];
        filtered += kernel_may_be_filtered(param);
        units +=
            p->signature->is_stream && kernel_has_memory(param) && param->role != KERNEL_STREAM_OUT;
    }
    const bool has_room = !device->texture_count ||
                          (filtered <= KERNEL_FILTER_TEXTURES && units <= device->texture_count);
    return has_room ? device->extras : device->extras & ~(uint32_t)DEVICE_FILTERS_TEXTURES;
}

/* A stream kernel stands for its plain entry. No texture is so large that it needs long numbers. */
static uint32_t entry_for(compiler_unit *unit, uint32_t kernel, compiler_target target) {
    const uint32_t entry = front_plain_entry(unit->front, kernel);
    if (entry == kernel || target != COMPILER_FRAGMENT)
        return entry;
    stream_form form = *front_kernel_signature(unit->front, entry)->form;
    form.is_narrow = true;
    return front_stream_entry(unit->front, kernel, &form);
}

static ir_function *begin(pipeline *p, compiler_unit *unit, uint32_t kernel, compiler_target target,
                          const compiler_variant *variant, emitter *out) {
    kernel = entry_for(unit, kernel, target);
    const kernel_signature *signature = front_kernel_signature(unit->front, kernel);
    const dialect *language = pipeline_dialect(target);
    *p = (pipeline){.rules = {.body_of = body_of,
                              .has_fma = target != COMPILER_C_GENERIC &&
                                         !(variant->device.lacks & COMPILER_LACKS_FMA)},
                    .unit = unit,
                    .memory = &unit->passes,
                    .out = out,
                    .variant = variant,
                    .signature = signature,
                    .language = language,
                    .survey = survey_kernel(unit, kernel)};
    if (target == COMPILER_FRAGMENT)
        require_no_compute(p->memory, &p->survey.traits, variant->device.lacks);
    p->rules.signature = signature;
    p->rules.device_extras = usable_extras(p);
    p->rules.hoists_arguments = language->register_bytes != 0;
    p->rules.round_values = variant->round_values;
    p->rules.known_words = known_words(p, signature);
    ir_function *function =
        RUN(inline, p->memory, prepared(unit, front_lower_kernel(unit->front, kernel)), &p->rules);
    function = pipeline_promote(p->memory, function);
    ir_function *placed = RUN(generic, p->memory, function, signature);
    return confined(p, placed ? placed : function);
}

const ir_function *pipeline_lower(compiler_unit *unit, uint32_t kernel, compiler_target target) {
    pipeline p;
    return begin(&p, unit, kernel, target, &(compiler_variant){0}, NULL);
}

static void list_slots(const pipeline *p, compiler_plan *plan) {
    for (uint32_t i = 0; i < p->signature->param_count; i++) {
        const uint32_t *word = p->rules.known_words[i];
        if (word && *word >> FORMAT_SLOT)
            plan->slot_params[(*word >> FORMAT_SLOT) - 1] = (uint16_t)(i + 1);
    }
}

compiler_plan pipeline_run(compiler_unit *unit, uint32_t kernel, compiler_target target,
                           const compiler_variant *variant, bool has_siblings, emitter *out) {
    pipeline p;
    ir_function *function = begin(&p, unit, kernel, target, variant, out);
    const kernel_signature *signature = p.signature;
    const dialect *language = p.language;
    require_features(p.memory, signature, function,
                     variant->device.lacks |
                         (target == COMPILER_OPENCL ? COMPILER_LACKS_SUBGROUPS : 0U));

    compiler_plan plan = {0};
    list_slots(&p, &plan);
    plan.wants_squares = gpu_gathers_texels(p.memory, function);
    function =
        (language->register_bytes ? pipeline_for_cpu : pipeline_for_gpu)(&p, function, &plan);
    emit_entry entry = {arena_printf(p.memory, COMPILER_ENTRY_PREFIX "%s", signature->name),
                        signature,
                        function,
                        variant->is_disjoint,
                        plan.wants_registers,
                        plan.block,
                        plan.is_flat,
                        has_siblings,
                        language->entry == DIALECT_ENTRY_OPENCL &&
                            pass_spaces(p.memory, function, signature),
                        swapped_kinds(variant->device.lacks),
                        target == COMPILER_FRAGMENT ? &plan.fragments : NULL};
    plan.scratch_bytes = emit_kernel(out, &entry);
    arena_reset(p.memory);
    return plan;
}
