/* The compiler's entry points: locking, and the trap that turns a failure into a status. */
#include "compiler/unit.h"

#include <stdlib.h>
#include <string.h>

/* The operands of whichever entry point is running. */
typedef struct request {
    void (*run)(compiler_unit *unit, const struct request *request);
    const front_source *sources;
    const uint32_t *kernels;
    uint32_t count;
    compiler_target target;
    const compiler_variant *variant;
    compiler_traits *traits;
    const stream_form *form;
    compiler_entry *entry;
    compiler_output *output;
    compiler_function *lowered;
    bool explains;
} request;

/* A failure in the unit's own arena may leave it half built, so it is repeated from then on. */
static rn_status status_of(compiler_unit *unit) {
    if (!unit->memory.status)
        return unit->scratch.status ? unit->scratch.status : unit->passes.status;
    unit->is_starved = unit->memory.is_starved;
    if (!unit->failure)
        unit->failure = strdup(rn_error_message());
    return ERROR_SET(unit->memory.status, "%s",
                     unit->failure ? unit->failure : "out of memory while compiling");
}

static rn_status run_trapped(compiler_unit *unit, const request *wanted) {
    jmp_buf trap;
    pthread_mutex_lock(&unit->lock);
    unit->memory.trap = unit->scratch.trap = unit->passes.trap = &trap;
    unit->scratch.status = unit->passes.status = RN_OK;
    if (!setjmp(trap)) {
        if (!unit->memory.status)
            wanted->run(unit, wanted);
    }
    rn_status status = status_of(unit);
    arena_free(&unit->scratch);
    arena_free(&unit->passes);
    unit->memory.trap = unit->scratch.trap = unit->passes.trap = NULL;
    pthread_mutex_unlock(&unit->lock);
    return status;
}

static void parse(compiler_unit *unit, const request *wanted) {
    unit->front = front_parse(&unit->memory, wanted->sources, wanted->count);
}

rn_status compiler_parse(const front_source *sources, uint32_t source_count, compiler_unit **unit) {
    *unit = calloc(1, sizeof **unit);
    if (!*unit)
        return ERROR_SET(RN_ERROR_MEMORY, "out of memory while compiling");
    pthread_mutex_init(&(*unit)->lock, NULL);
    rn_status status =
        run_trapped(*unit, &(request){.run = parse, .sources = sources, .count = source_count});
    if (status) {
        compiler_free(*unit);
        *unit = NULL;
    }
    return status;
}

void compiler_free(compiler_unit *unit) {
    if (!unit)
        return;
    pthread_mutex_destroy(&unit->lock);
    arena_free(&unit->memory);
    free(unit->failure);
    free(unit);
}

bool compiler_is_starved(const compiler_unit *unit) {
    return unit->is_starved;
}

const front_unit *compiler_front(const compiler_unit *unit) {
    return unit->front;
}

static void survey(compiler_unit *unit, const request *wanted) {
    *wanted->traits = survey_kernel(unit, wanted->kernels[0]).traits;
}

rn_status compiler_kernel_traits(compiler_unit *unit, uint32_t kernel, compiler_traits *traits) {
    return run_trapped(unit, &(request){.run = survey, .kernels = &kernel, .traits = traits});
}

static void make_entry(compiler_unit *unit, const request *wanted) {
    uint32_t index = front_stream_entry(unit->front, wanted->kernels[0], wanted->form);
    *wanted->entry = (compiler_entry){index, front_kernel_signature(unit->front, index)};
}

rn_status compiler_stream_entry(compiler_unit *unit, uint32_t kernel, const stream_form *form,
                                compiler_entry *entry) {
    return run_trapped(
        unit, &(request){.run = make_entry, .kernels = &kernel, .form = form, .entry = entry});
}

static void generate(compiler_unit *unit, const request *wanted) {
    compiler_output *output = wanted->output;
    unit->notes = wanted->explains ? ARENA_NEW(&unit->scratch, text) : NULL;
    if (unit->notes)
        unit->notes->memory = &unit->scratch;
    emitter *out = emit_begin(&unit->scratch, pipeline_dialect(wanted->target),
                              wanted->variant->is_for_debugger);
    for (uint32_t i = 0; i < wanted->count; i++)
        output->plan = pipeline_run(unit, wanted->kernels[i], wanted->target, wanted->variant,
                                    wanted->count > 1, out);
    text file = unit->notes ? *unit->notes : emit_end(out);
    output->length = file.length;
    output->text = strdup(text_string(&file));
    if (!output->text)
        arena_fail(&unit->scratch, RN_ERROR_MEMORY, "out of memory while compiling");
}

rn_status compiler_generate(compiler_unit *unit, const uint32_t *kernels, uint32_t kernel_count,
                            compiler_target target, const compiler_variant *variant,
                            compiler_output *output) {
    *output = (compiler_output){0};
    return run_trapped(unit, &(request){.run = generate,
                                        .kernels = kernels,
                                        .count = kernel_count,
                                        .target = target,
                                        .variant = variant,
                                        .output = output});
}

static void lower(compiler_unit *unit, const request *wanted) {
    compiler_function *lowered = wanted->lowered;
    lowered->place = front_kernel_signature(unit->front, wanted->kernels[0])->place;
    lowered->function = pipeline_lower(unit, wanted->kernels[0], wanted->target);
    lowered->memory = unit->passes;
    unit->passes = (arena){0};
}

rn_status compiler_lower(compiler_unit *unit, uint32_t kernel, compiler_target target,
                         compiler_function *lowered) {
    *lowered = (compiler_function){0};
    return run_trapped(
        unit, &(request){.run = lower, .kernels = &kernel, .target = target, .lowered = lowered});
}

rn_status compiler_explain(compiler_unit *unit, uint32_t kernel, compiler_target target,
                           const compiler_variant *variant, compiler_output *output) {
    *output = (compiler_output){0};
    return run_trapped(unit, &(request){.run = generate,
                                        .kernels = &kernel,
                                        .count = 1,
                                        .target = target,
                                        .variant = variant,
                                        .output = output,
                                        .explains = true});
}

/* Without the last, gcc moves all of a long sum behind its terms, which then spill. */
#define C_FLAGS                                                                                    \
    "-std=gnu11", "-O2", "-w", "-fno-strict-aliasing", "-fwrapv", "-ffp-contract=off",             \
        "-fno-math-errno", "-fno-trapping-math", "-fno-stack-protector",                           \
        "-fno-asynchronous-unwind-tables", "-fno-tree-ter"

const char *const *compiler_target_flags(compiler_target target) {
    static const char *const flags[][16] = {
        [COMPILER_C_GENERIC] = {C_FLAGS},
        [COMPILER_C_AVX2] = {C_FLAGS, "-march=x86-64-v3"},
        [COMPILER_C_AVX512] = {C_FLAGS, "-march=x86-64-v4"},
        [COMPILER_C_AVX512_VBMI] = {C_FLAGS, "-march=x86-64-v4", "-mavx512vbmi", "-mavx512vnni",
                                    "-mavx512vpopcntdq"},
        [COMPILER_CUDA] = {"--fmad=false", "-w"},
        [COMPILER_GLSL] = {NULL},
        [COMPILER_OPENCL] = {NULL},
        [COMPILER_GLSL_ES] = {NULL},
        [COMPILER_FRAGMENT] = {NULL},
    };
    return flags[target];
}
