/* The first least element, or with RN_FINDS_MAX the first greatest, and its position. */
#include "algo/kernels/items.h"

#define RN_NOWHERE ((rn_index)-1)

typedef struct __attribute__((aligned(4))) {
    rn_in_value value;
    rn_index index;
} rn_state;

static bool rn_is_less(rn_inputs rn_c, rn_in_value a, rn_in_value b) {
    RN_LETS(rn_c)
    return (
#include "less"
    );
}

static bool rn_beats(rn_inputs c, rn_state a, rn_state b) {
    return RN_FINDS_MAX ? rn_is_less(c, b.value, a.value) : rn_is_less(c, a.value, b.value);
}

static rn_state rn_none(void) {
    return (rn_state){.index = RN_NOWHERE};
}

static rn_state rn_join(rn_inputs c, rn_state a, rn_state b) {
    return b.index != RN_NOWHERE && (a.index == RN_NOWHERE || rn_beats(c, b, a)) ? b : a;
}

static rn_state rn_merge(rn_inputs c, rn_state a, rn_state b) {
    const bool is_in_order = a.index < b.index;
    return rn_join(c, is_in_order ? a : b, is_in_order ? b : a);
}

static rn_state rn_lift(rn_index i, rn_in_value value, bool is_kept) {
#if RN_SKIPS_NANS
    is_kept &= value == value;
#endif
    return (rn_state){value, is_kept ? i : RN_NOWHERE};
}

static rn_in_value rn_value_of(rn_state best) {
    return best.index != RN_NOWHERE ? best.value : rn_none().value;
}

static ulong rn_position_of(rn_state best) {
    return best.index != RN_NOWHERE ? best.index : ULONG_MAX;
}

#ifndef RN_HAS_VALUE
typedef rn_in_value rn_value_type;
#endif

#if RN_GATHERS_ONLY
#include "algo/kernels/tree.h"

kernel void rn_first_result(out rn_value_type rn_value<>, rn_state rn_all<>, RN_INPUT_PARAMS) {
    rn_value = rn_value_of(rn_all);
}

kernel void rn_second_result(out ulong rn_position<>, rn_state rn_all<>, RN_INPUT_PARAMS) {
    rn_position = rn_position_of(rn_all);
}
#else
/* Either may be null. */
typedef struct {
    global rn_value_type *value;
    global ulong *index;
} rn_outputs;
#define RN_OUTPUT_PARAMS global rn_value_type *rn_value, global ulong *rn_position
#define RN_OUTPUTS ((rn_outputs){rn_value, rn_position})

static void rn_conclude(rn_inputs c, rn_outputs out, rn_state best) {
    if (out.value)
        *out.value = rn_value_of(best);
    if (out.index)
        *out.index = rn_position_of(best);
}

#include "algo/kernels/totals.h"
#endif
