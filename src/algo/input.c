/* Inputs: making them, and checking them for a call. */
#include "algo/call.h"
#include "algo/vector.h"
#include "runtime/attachment.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

rn_input rn_input_buffer(rn_buffer *buffer) {
    return (rn_input){.buffer = buffer};
}

rn_input rn_input_vector(rn_vector *vector) {
    return (rn_input){.vector = vector};
}

rn_input rn_input_indices(rn_device *device, uint64_t count) {
    return (rn_input){.device = device, .index_count = count};
}

rn_input rn_input_as(rn_input input, const char *type_name) {
    input.type_name = type_name;
    return input;
}

rn_input rn_input_limit(rn_input input, rn_buffer *count) {
    input.limit = count;
    return input;
}

void algo_add_step(rn_input *input, rn_step step) {
    if (input->step_count < RN_MAX_STEPS)
        input->steps[input->step_count] = step;
    input->step_count += input->step_count <= RN_MAX_STEPS;
}

rn_input rn_input_map(rn_input input, const char *expression) {
    algo_add_step(&input, (rn_step){.kind = RN_STEP_MAP, .text = expression});
    return input;
}

rn_input rn_input_filter(rn_input input, const char *condition) {
    algo_add_step(&input, (rn_step){.kind = RN_STEP_FILTER, .text = condition});
    return input;
}

rn_input rn_input_zip(rn_input input, const char *name, rn_buffer *buffer) {
    algo_add_step(&input, (rn_step){RN_STEP_ZIP, name, rn_arg_buffer(buffer)});
    return input;
}

rn_input rn_input_let(rn_input input, const char *declaration, rn_arg value) {
    algo_add_step(&input, (rn_step){RN_STEP_LET, declaration, value});
    return input;
}

static rn_buffer *sequence_of(const rn_input *input) {
    return input->vector ? input->vector->storage : input->buffer;
}

rn_device *algo_device_of(const rn_input *input) {
    return sequence_of(input) ? rn_buffer_describe(sequence_of(input))->device : input->device;
}

algo_type algo_type_of(const rn_buffer *buffer) {
    const rn_buffer_info *info = rn_buffer_describe(buffer);
    return (algo_type){info->scalar, info->components, info->element_bytes};
}

bool algo_is_aligned(const rn_buffer *buffer) {
    return rn_buffer_describe(buffer)->place % ALGO_WIDE_BYTES == 0;
}

static void add_sequence(algo_call *call, algo_chain *chain, const rn_buffer *buffer) {
    call->is_aligned &= algo_is_aligned(buffer);
    chain->widest_bytes = (uint32_t)greatest(chain->widest_bytes, algo_type_of(buffer).size_bytes);
}

static void check_zip(algo_call *call, algo_chain *chain, const rn_step *step) {
    const rn_buffer_info *info = rn_buffer_describe(step->value.as.buffer);
    if (!outcome_require(&call->outcome, step->value.kind == RN_ARG_BUFFER && info,
                         "the zip \"%s\" has a null buffer", step->text))
        return;
    add_sequence(call, chain, step->value.as.buffer);
    if (info->element_count >= chain->bound)
        return;
    if (algo_settle_length(call, chain))
        outcome_require(&call->outcome, info->element_count >= chain->bound,
                        "the zip \"%s\" has %zu elements, but its input has %" PRIu64, step->text,
                        info->element_count, chain->bound);
}

static void check_step(algo_call *call, algo_chain *chain, uint32_t index) {
    const rn_step *step = &chain->input->steps[index];
    chain->extras[index] = step->value.kind == RN_ARG_BUFFER ? step->value.as.buffer : NULL;
    if (!outcome_require(&call->outcome, step->kind >= RN_STEP_MAP && step->kind <= RN_STEP_LET,
                         "step %u is of no known kind", index + 1) ||
        !outcome_require(&call->outcome, step->text && *step->text, "step %u has no text",
                         index + 1))
        return;
    chain->has_maps |= step->kind == RN_STEP_MAP;
    chain->has_filters |= step->kind == RN_STEP_FILTER;
    if (step->kind == RN_STEP_ZIP)
        check_zip(call, chain, step);
}

bool algo_settle_length(algo_call *call, const algo_chain *given) {
    algo_chain *chain = &call->chains[given - call->chains];
    for (size_t i = 0; i < 2 && call->outcome.status == RN_OK; i++) {
        uint64_t limit = 0;
        if (chain->limits[i] &&
            outcome_try(&call->outcome,
                        rn_buffer_read(call->queue, chain->limits[i], 0, sizeof limit, &limit)))
            chain->bound = least(chain->bound, limit);
        chain->limits[i] = NULL;
    }
    chain->is_limited = false;
    return call->outcome.status == RN_OK;
}

static void find_length(algo_call *call, algo_chain *chain) {
    const rn_input *input = chain->input;
    const rn_vector *vector = input->vector;
    chain->bound = vector          ? vector->size
                   : chain->buffer ? rn_buffer_describe(chain->buffer)->element_count
                                   : input->index_count;
    outcome_require(&call->outcome, chain->bound <= INT64_MAX, "an input has under 2^63 elements");
    chain->limits[0] = vector && vector->is_sized_on_device ? vector->device_size : NULL;
    chain->limits[1] = input->limit;
    chain->is_limited = chain->limits[0] || chain->limits[1];
    const rn_buffer_info *limit = rn_buffer_describe(input->limit);
    if (limit)
        outcome_require(&call->outcome,
                        limit->scalar == RN_U64 && limit->size_bytes == sizeof(uint64_t),
                        "a limit is a buffer of one ulong");
}

const algo_chain *algo_read(algo_call *call, const char *name, const rn_input *input) {
    assert(call->chain_count < ALGO_MAX_CHAINS);
    algo_chain *chain = &call->chains[call->chain_count++];
    *chain = (algo_chain){.name = name,
                          .input = input,
                          .buffer = sequence_of(input),
                          .type = {RN_U64, 1, sizeof(uint64_t)},
                          .widest_bytes = 1};
    call->program = NULL;
    if (!outcome_require(&call->outcome, algo_device_of(input), "an input is null") ||
        !outcome_require(&call->outcome, algo_device_of(input) == call->device,
                         "the inputs are on different devices") ||
        !outcome_require(&call->outcome, input->step_count <= RN_MAX_STEPS,
                         "an input has at most %d steps", RN_MAX_STEPS))
        return chain;
    if (chain->buffer) {
        chain->type = algo_type_of(chain->buffer);
        add_sequence(call, chain, chain->buffer);
    }
    outcome_require(&call->outcome, !input->type_name || chain->type.scalar == RN_UNTYPED,
                    "only an untyped input can be given a type's name");
    find_length(call, chain);
    /* Lengths on the device would make further programs, and a CPU reads them without waiting. */
    if (call->tuning->is_general && !queue_is_deferred(call->queue))
        algo_settle_length(call, chain);
    for (uint32_t i = 0; i < input->step_count; i++)
        check_step(call, chain, i);
    if (call->outcome.status != RN_OK)
        chain->bound = 0;
    return chain;
}

void algo_refuse_filters(algo_call *call, const algo_chain *chain) {
    outcome_require(&call->outcome, !chain->has_filters, ALGO_NO_FILTERS);
}

void algo_require_as_long(algo_call *call, const algo_chain *chain, const algo_chain *other) {
    if (chain->bound >= other->bound && !chain->is_limited)
        return;
    if (algo_settle_length(call, chain) && algo_settle_length(call, other))
        outcome_require(&call->outcome, chain->bound >= other->bound,
                        "there are %" PRIu64 " %s for %" PRIu64 " elements", chain->bound,
                        chain->name, other->bound);
}

algo_type algo_value_type(algo_call *call, const algo_chain *in) {
    assert(strcmp(in->name, "in") == 0);
    if ((!in->has_maps && !in->input->type_name) || call->outcome.status != RN_OK ||
        !outcome_try(&call->outcome, algo_find_program(call, "algo/kernels/probe.cl")))
        return in->type;
    const size_t last = rn_program_kernel_count(call->program) - 1;
    const rn_param_info *value = rn_kernel_param(rn_program_kernel(call->program, last), 0);
    return (algo_type){value->scalar, value->components, value->element_bytes};
}
