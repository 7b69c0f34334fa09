/* Outputs: making them, giving a call the memory behind them, and handing the results over. */
#include "algo/call.h"
#include "algo/vector.h"
#include "runtime/require.h"

#include <assert.h>
#include <inttypes.h>

rn_output rn_output_buffer(rn_buffer *buffer) {
    return (rn_output){.buffer = buffer};
}

rn_output rn_output_vector(rn_vector *vector) {
    return (rn_output){.vector = vector};
}

rn_output rn_output_host(void *host, rn_scalar scalar, size_t element_bytes, size_t count) {
    return (rn_output){
        .host = host, .scalar = scalar, .element_bytes = element_bytes, .count = count};
}

static rn_buffer *memory_of(const rn_output *output) {
    return output->vector ? output->vector->storage : output->buffer;
}

rn_device *algo_device_of_output(const rn_output *output) {
    return memory_of(output) ? rn_buffer_describe(memory_of(output))->device : NULL;
}

bool algo_is_given(const rn_output *output) {
    return output->buffer || output->vector || output->host;
}

static bool coincide(const rn_buffer *a, const rn_buffer *b) {
    const rn_buffer_info *x = rn_buffer_describe(a), *y = rn_buffer_describe(b);
    return x->place == y->place && x->element_bytes == y->element_bytes;
}

/* Replaces a buffer that the call reads with a copy, if `written` would change it. */
static void protect(algo_call *call, rn_buffer **read, const rn_buffer *written) {
    if (!buffers_overlap(*read, written))
        return;
    const size_t size_bytes = rn_buffer_describe(*read)->size_bytes;
    rn_buffer *copy = algo_scratch(call, size_bytes);
    if (copy &&
        outcome_try(&call->outcome, rn_buffer_copy(call->queue, copy, 0, *read, 0, size_bytes)))
        *read = copy;
}

static void protect_elements(algo_call *call, const algo_chain *chain, rn_buffer **read,
                             algo_target *target) {
    if (target->need.allows_in_place && target->need.in_place_with == chain &&
        call->schedule != ALGO_GATHERS && buffers_overlap(*read, target->buffer) &&
        coincide(*read, target->buffer))
        target->is_in_place = true;
    else
        protect(call, read, target->buffer);
}

static void protect_inputs(algo_call *call, algo_target *target) {
    for (algo_chain *chain = call->chains; chain < call->chains + call->chain_count; chain++) {
        protect_elements(call, chain, &chain->buffer, target);
        for (uint32_t i = 0; i < chain->input->step_count; i++)
            if (chain->input->steps[i].kind == RN_STEP_ZIP)
                protect_elements(call, chain, &chain->extras[i], target);
            else
                protect(call, &chain->extras[i], target->buffer);
        for (size_t i = 0; chain->is_limited && i < 2; i++) {
            protect(call, &chain->limits[i], target->buffer);
            if (target->need.is_counted)
                protect(call, &chain->limits[i], target->count);
        }
    }
}

void algo_forbid_in_place(algo_call *call, algo_target *target) {
    target->need.allows_in_place = target->is_in_place = false;
    protect_inputs(call, target);
}

static uint64_t needed_count(const algo_target *target) {
    return target->need.has_count || !target->need.like ? target->need.count
                                                        : target->need.like->bound;
}

static bool follows_limit(const algo_target *target) {
    const algo_need *need = &target->need;
    return need->like && need->like->is_limited && !need->has_count && !need->is_counted &&
           !need->keeps_size;
}

static void take_vector(algo_call *call, algo_target *target) {
    rn_vector *vector = target->output.vector;
    target->buffer = vector->storage;
    if (target->need.keeps_size) {
        outcome_try(&call->outcome, rn_vector_size(call->queue, vector, &target->room));
        return;
    }
    /* A kernel would have to find the least of several lengths. */
    if (follows_limit(target) && target->need.like->limits[1])
        algo_settle_length(call, target->need.like);
    target->room = needed_count(target);
    if (target->need.is_counted || follows_limit(target))
        target->count = vector->device_size;
    if (target->room > rn_vector_capacity(vector) &&
        outcome_try(&call->outcome, vector_allocate(vector, target->room, &target->grown)))
        target->buffer = target->grown;
}

static void take_host(algo_call *call, algo_target *target) {
    const rn_output *output = &target->output;
    const size_t scalar_bytes = rn_scalar_bytes(output->scalar);
    size_t size_bytes = 0;
    if (!outcome_require(
            &call->outcome,
            output->element_bytes && output->element_bytes <= UINT32_MAX &&
                (output->scalar == RN_UNTYPED || scalar_bytes == output->element_bytes) &&
                !__builtin_mul_overflow(output->element_bytes, output->count, &size_bytes),
            "`%s` is host memory of no known type; see rn_output_host()", target->name))
        return;
    if (follows_limit(target))
        algo_settle_length(call, target->need.like);
    target->type = (algo_type){output->scalar, 1, (uint32_t)output->element_bytes};
    target->room = output->count;
    target->buffer = algo_scratch(call, size_bytes);
    if (target->buffer && target->need.keeps_size)
        outcome_try(&call->outcome,
                    rn_buffer_write(call->queue, target->buffer, 0, size_bytes, output->host));
}

static void take_memory(algo_call *call, algo_target *target) {
    const rn_buffer *memory = memory_of(&target->output);
    if (!memory) {
        take_host(call, target);
        return;
    }
    if (!outcome_require(&call->outcome, algo_device_of_output(&target->output) == call->device,
                         "`%s` is on another device than the input", target->name))
        return;
    target->type = algo_type_of(memory);
    target->buffer = target->output.buffer;
    target->room = rn_buffer_describe(memory)->element_count;
    if (target->output.vector)
        take_vector(call, target);
}

static void check_room(algo_call *call, const algo_target *target, uint64_t count) {
    outcome_require(&call->outcome, count <= target->room,
                    "`%s` has room for %" PRIu64 " elements, but needs %" PRIu64, target->name,
                    target->room, count);
}

static void check_target(algo_call *call, algo_target *target) {
    const algo_need *need = &target->need;
    if (need->scalar)
        outcome_require(&call->outcome,
                        target->type.scalar == need->scalar && target->type.components == 1,
                        "`%s` must hold %s", target->name, rn_scalar_name(need->scalar));
    if (follows_limit(target) && needed_count(target) > target->room)
        algo_settle_length(call, need->like);
    if (!need->is_counted && !need->keeps_size)
        check_room(call, target, needed_count(target));
    for (const algo_target *other = call->targets; other < target; other++)
        outcome_require(&call->outcome, !buffers_overlap(other->buffer, target->buffer),
                        "`%s` overlaps `%s`", target->name, other->name);
}

algo_target *algo_write(algo_call *call, const char *name, const rn_output *output,
                        algo_need need) {
    assert(call->target_count < ALGO_MAX_TARGETS);
    need.in_place_with = need.in_place_with ? need.in_place_with : need.like;
    need.typed_like = need.typed_like ? need.typed_like : need.like;
    algo_target *target = &call->targets[call->target_count++];
    *target = (algo_target){.name = name, .output = *output, .need = need, .type = {0, 1, 1}};
    call->program = NULL;
    if (!outcome_require(&call->outcome, need.is_optional || algo_is_given(output), "`%s` is null",
                         name) ||
        !algo_is_given(output))
        return target;
    take_memory(call, target);
    if (call->outcome.status != RN_OK)
        return target;
    check_target(call, target);
    if (need.is_counted && !target->count && (output->host || target->room < needed_count(target)))
        target->count = algo_scratch(call, sizeof(uint64_t));
    /* One element is stored as one. */
    call->is_aligned &= algo_is_aligned(target->buffer) || target->room <= 1;
    protect_inputs(call, target);
    return target;
}

static void finish_vector(algo_call *call, algo_target *target) {
    rn_vector *vector = target->output.vector;
    const algo_chain *like = target->need.like;
    if (target->count && !target->need.is_counted && like->limits[0] != target->count)
        outcome_try(&call->outcome, rn_buffer_copy(call->queue, target->count, 0, like->limits[0],
                                                   0, sizeof(uint64_t)));
    if (target->grown) {
        rn_buffer_release(vector->storage);
        vector->storage = target->grown;
    }
    vector->size = target->room;
    vector->is_sized_on_device = target->count;
}

void algo_finish_target(algo_call *call, algo_target *target) {
    if (call->outcome.status != RN_OK || !target->buffer) {
        rn_buffer_release(target->grown);
        return;
    }
    if (target->output.vector) {
        finish_vector(call, target);
        return;
    }
    uint64_t count = target->need.keeps_size ? target->room : needed_count(target);
    if (target->count && outcome_try(&call->outcome, rn_buffer_read(call->queue, target->count, 0,
                                                                    sizeof count, &count)))
        check_room(call, target, count);
    if (target->output.host && call->outcome.status == RN_OK)
        outcome_try(&call->outcome,
                    rn_buffer_read(call->queue, target->buffer, 0, count * target->type.size_bytes,
                                   target->output.host));
}
