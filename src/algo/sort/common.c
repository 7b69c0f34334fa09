#include "algo/sort/common.h"

#include <inttypes.h>

void sort_define_order(algo_call *call) {
    algo_define(call, "RN_IS_DESCENDING", call->desc->is_descending);
    algo_define(call, "RN_HAS_LESS", call->desc->less != NULL);
    if (call->desc->less)
        algo_define_expression(call, "less", call->desc->less);
}

void sort_require_counter(algo_call *call, const algo_target *target, const algo_chain *counted) {
    const algo_type type = target->type;
    if (!outcome_require(&call->outcome,
                         type.scalar >= RN_I8 && type.scalar <= RN_U64 && type.components == 1,
                         "`%s` must hold integers", target->name))
        return;
    const uint64_t most = UINT64_MAX >> (64 - 8 * type.size_bytes + !sort_is_unsigned(type.scalar));
    if (counted && counted->bound > most && algo_settle_length(call, counted))
        outcome_require(&call->outcome, counted->bound <= most,
                        "`%s` holds %s, which cannot count to %" PRIu64, target->name,
                        rn_scalar_name(type.scalar), counted->bound);
}
