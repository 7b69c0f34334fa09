/* Algorithms with one result: reduce, count, and the least and greatest element. */
#include "algo/gathers.h"
#include "base/arena.h"
#include "runtime/scalar.h"

static void fold_all(algo_call *call, const char *file, const algo_chain *in, fold_state state,
                     rn_arg *args, size_t arg_count) {
    if (call->schedule == ALGO_GATHERS) {
        gathers_reduce(call, file, in, state, args + 2, arg_count - 2);
        return;
    }
    const fold_layout layout =
        fold_define_layout(call, state, call->tuning->fold, in->widest_bytes);
    const fold_spans spans = fold_divide(call, state, layout, in->bound);
    rn_buffer *states = spans.count > 1 ? algo_scratch(call, spans.count * state.size_bytes) : NULL;
    fold_launch(call, file, layout, spans, states, args, arg_count);
}

static algo_need one_of(const algo_chain *in) {
    return (algo_need){.typed_like = in, .count = 1, .has_count = true};
}

static rn_status reduce(const char *name, const rn_input *from, const rn_output *to, bool counts,
                        const rn_algo_desc *desc) {
    algo_call call;
    algo_begin(&call, name, algo_device_of(from), desc);
    const algo_chain *in = algo_read(&call, "in", from);
    algo_need need = one_of(in);
    need.scalar = counts ? RN_U64 : RN_UNTYPED;
    const algo_target *out = algo_write(&call, "to", to, need);
    const fold_state state = fold_define_state(&call, counts ? NULL : out, counts);
    rn_arg args[] = {{0}, {0}, rn_arg_buffer(out->buffer)};
    fold_all(&call, "algo/kernels/reduce.cl", in, state, args, COUNT_OF(args));
    return algo_end(&call);
}

rn_status rn_reduce(rn_input from, rn_output to, const rn_algo_desc *desc) {
    return reduce("rn_reduce", &from, &to, false, desc);
}

rn_status rn_count(rn_input from, const char *condition, rn_output count,
                   const rn_algo_desc *desc) {
    if (condition)
        algo_add_step(&from, (rn_step){.kind = RN_STEP_FILTER, .text = condition});
    return reduce("rn_count", &from, &count, true, desc);
}

static rn_status find_extreme(const char *name, const rn_input *from, const rn_output *value,
                              const rn_output *index, bool finds_max, const rn_algo_desc *desc) {
    algo_call call;
    algo_begin(&call, name, algo_device_of(from), desc);
    const algo_chain *in = algo_read(&call, "in", from);
    const algo_type type = algo_value_type(&call, in);
    algo_need need = one_of(in);
    need.is_optional = true;
    const algo_target *value_to = algo_write(&call, "value", value, need);
    need.scalar = RN_U64;
    const algo_target *index_to = algo_write(&call, "position", index, need);
    algo_define(&call, "RN_FINDS_MAX", finds_max);
    algo_define(&call, "RN_SKIPS_NANS", !call.desc->less && scalar_is_float(type.scalar));
    algo_define_expression(&call, "less", call.desc->less ? call.desc->less : "a < b");
    const fold_state state = {fold_state_bytes(&call, type.size_bytes, true, false), true};
    rn_arg args[] = {{0}, {0}, rn_arg_buffer(value_to->buffer), rn_arg_buffer(index_to->buffer)};
    fold_all(&call, "algo/kernels/extreme.cl", in, state, args, COUNT_OF(args));
    return algo_end(&call);
}

rn_status rn_find_min(rn_input from, rn_output value, rn_output index, const rn_algo_desc *desc) {
    return find_extreme("rn_find_min", &from, &value, &index, false, desc);
}

rn_status rn_find_max(rn_input from, rn_output value, rn_output index, const rn_algo_desc *desc) {
    return find_extreme("rn_find_max", &from, &value, &index, true, desc);
}
