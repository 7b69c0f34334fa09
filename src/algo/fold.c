/* Operators, states and layouts for reductions and scans. */
#include "algo/fold.h"
#include "base/arena.h"
#include "runtime/scalar.h"

#include <string.h>

enum {
    MOST_POSTED_BYTES = 32, /* a larger state is too slow to shuffle and to post */
    MOST_VECTOR_BYTES = 16, /* a larger state is faster in a CPU's scalar registers */
    MOST_RUN = 16,
    MOST_LOCAL_BYTES = 48 << 10,
    SPARE_LOCAL_BYTES = 1024,
    MOST_ORDERED_SPANS = 1 << 16,
};

typedef enum identity {
    IDENTITY_ZERO,
    IDENTITY_ONE,
    IDENTITY_ALL_BITS,
    IDENTITY_HIGHEST,
    IDENTITY_LOWEST,
} identity;

typedef struct built_in {
    const char *text, *for_floats;
    identity identity;
} built_in;

static const built_in built_ins[] = {
    {RN_SUM, RN_SUM, IDENTITY_ZERO},
    {RN_PRODUCT, RN_PRODUCT, IDENTITY_ONE},
    {RN_LEAST, "fmin(a, b)", IDENTITY_HIGHEST},
    {RN_GREATEST, "fmax(a, b)", IDENTITY_LOWEST},
    {RN_AND, RN_AND, IDENTITY_ALL_BITS},
    {RN_OR, RN_OR, IDENTITY_ZERO},
    {RN_XOR, RN_XOR, IDENTITY_ZERO},
};

static const char *identity_text(identity which, rn_scalar scalar) {
    static const char *const plain[] = {"0", "1", "-1"};
    static const char *const ends[][2] = {
        [RN_I8] = {"SCHAR_MAX", "SCHAR_MIN"}, [RN_U8] = {"UCHAR_MAX", "0"},
        [RN_I16] = {"SHRT_MAX", "SHRT_MIN"},  [RN_U16] = {"USHRT_MAX", "0"},
        [RN_I32] = {"INT_MAX", "INT_MIN"},    [RN_U32] = {"UINT_MAX", "0"},
        [RN_I64] = {"LONG_MAX", "LONG_MIN"},  [RN_U64] = {"ULONG_MAX", "0"},
        [RN_F16] = {"INFINITY", "-INFINITY"}, [RN_F32] = {"INFINITY", "-INFINITY"},
        [RN_F64] = {"INFINITY", "-INFINITY"},
    };
    return which < IDENTITY_HIGHEST ? plain[which] : ends[scalar][which - IDENTITY_HIGHEST];
}

static const char *op_of(const algo_call *call) {
    return call->desc->op ? call->desc->op : RN_SUM;
}

static const built_in *find_built_in(const algo_call *call, algo_type type) {
    for (size_t i = 0; type.scalar != RN_UNTYPED && i < COUNT_OF(built_ins); i++)
        if (!call->desc->op || strcmp(call->desc->op, built_ins[i].text) == 0)
            return &built_ins[i];
    return NULL;
}

bool fold_has_built_in(const algo_call *call, algo_type type) {
    return find_built_in(call, type);
}

uint32_t fold_state_bytes(const algo_call *call, uint32_t value_bytes, bool has_index,
                          bool has_flag) {
    const uint32_t word_bytes = sizeof(uint32_t);
    const uint32_t index_bytes = !has_index ? 0 : algo_is_long(call) ? 2 * word_bytes : word_bytes;
    const uint64_t align_bytes = greatest(index_bytes, word_bytes);
    const uint64_t end_bytes =
        round_up(value_bytes, align_bytes) + index_bytes + (has_flag ? word_bytes : 0);
    /* A type is aligned to a power of two that divides its size. */
    return (uint32_t)round_up(end_bytes, greatest(align_bytes, value_bytes & -value_bytes));
}

fold_state fold_define_state(algo_call *call, const algo_target *to, bool counts) {
    algo_define(call, "RN_COUNTS", counts);
    if (!to)
        return (fold_state){fold_state_bytes(call, 0, counts, false), true};
    const built_in *known = find_built_in(call, to->type);
    const bool is_float = scalar_is_float(to->type.scalar);
    algo_define(call, "RN_FOLDS", 1);
    algo_define_expression(call, "op", known && is_float ? known->for_floats : op_of(call));
    if (known)
        algo_define_text(call, "RN_IDENTITY", identity_text(known->identity, to->type.scalar));
    if (call->desc->initial) {
        algo_define(call, "RN_HAS_INITIAL", 1);
        algo_define_expression(call, "initial", call->desc->initial);
    }
    return (fold_state){fold_state_bytes(call, to->type.size_bytes, counts, !known),
                        known || call->desc->is_commutative};
}

algo_schedule fold_schedule(const algo_call *call, fold_state state) {
    return call->schedule == ALGO_LOOK_BACK && state.size_bytes > MOST_POSTED_BYTES
               ? ALGO_TILES
               : call->schedule;
}

static uint32_t power_of_two_under(uint64_t most) {
    return 1U << (63 - __builtin_clzll(greatest(most, 1)));
}

static uint32_t choose_lanes(const algo_call *call, fold_state state) {
    const algo_schedule schedule = fold_schedule(call, state);
    const bool has_teams =
        schedule == ALGO_LOOK_BACK || (schedule == ALGO_CHUNKS && !call->tuning->is_scalar &&
                                       state.size_bytes <= MOST_VECTOR_BYTES);
    return has_teams ? (uint32_t)greatest(call->info->subgroup_items, 1) : 1;
}

fold_layout fold_define_layout(algo_call *call, fold_state state, algo_shape shape,
                               uint32_t element_bytes) {
    const algo_schedule schedule = fold_schedule(call, state);
    const uint32_t lanes = choose_lanes(call, state);
    const uint64_t local_bytes =
        least(call->info->max_local_bytes, MOST_LOCAL_BYTES) - SPARE_LOCAL_BYTES;
    const uint32_t run = power_of_two_under(least(shape.run_bytes / element_bytes, MOST_RUN));
    const uint32_t rows = element_bytes > shape.run_bytes && schedule != ALGO_CHUNKS
                              ? power_of_two_under(shape.rows * shape.run_bytes / element_bytes)
                              : shape.rows;
    uint32_t items = power_of_two_under(least(least(shape.group_items, call->info->max_group_items),
                                              local_bytes / state.size_bytes * lanes));
    if (schedule == ALGO_CHUNKS)
        items = lanes;
    algo_define(call, "RN_GROUP", items);
    algo_define(call, "RN_LANES", lanes);
    algo_define(call, "RN_RUN", run);
    algo_define(call, "RN_ROWS", rows);
    algo_define(call, "RN_WALKS", schedule == ALGO_CHUNKS);
    algo_define(call, "RN_COMMUTES", state.commutes);
    return (fold_layout){items, lanes, rows, items * run * rows};
}

fold_spans fold_divide(const algo_call *call, fold_state state, fold_layout layout,
                       uint64_t count) {
    /* An item that has a range of its own reads it fastest if it is short. */
    const bool is_ordered = !state.commutes && call->schedule != ALGO_CHUNKS;
    const uint64_t most = is_ordered ? MOST_ORDERED_SPANS : call->tuning->most_spans;
    const uint64_t length =
        round_up(greatest(call->tuning->span_count, divide_up(count, most)), layout.step);
    return (fold_spans){length, greatest(divide_up(count, length), 1)};
}

void fold_launch(algo_call *call, const char *file, fold_layout layout, fold_spans spans,
                 rn_buffer *states, rn_arg *args, size_t arg_count) {
    algo_set_buffer(&args[0], states);
    algo_set_number(&args[1], spans.length);
    algo_launch(call, file, "rn_totals", (algo_grid){spans.count, layout.group_items}, args,
                arg_count);
    algo_set_number(&args[1], spans.count);
    if (spans.count > 1)
        algo_launch(call, file, "rn_spine", (algo_grid){1, layout.group_items}, args, arg_count);
}
