/* Refuses a kernel that needs what the device lacks, and names the line that needs it. */
#include "compiler/unit.h"

static bool has_double(ir_list values) {
    for (uint32_t i = 0; i < values.count; i++)
        if (values.items[i]->type.kind == IR_F64)
            return true;
    return false;
}

/* What the node needs out of `lacks`, or null. */
static const char *missing_feature(const ir_node *node, uint32_t lacks) {
    bool is_double =
        node->type.kind == IR_F64 || has_double(node->args) || has_double(node->results);
    bool is_long_atomic = node->op == IR_ATOMIC && ir_kind_bytes(node->type.kind) == 8;
    if (lacks & COMPILER_LACKS_DOUBLE && is_double)
        return "double precision";
    if (lacks & COMPILER_LACKS_ATOMICS_64 && is_long_atomic)
        return "64-bit atomics";
    if (lacks & COMPILER_LACKS_LOCAL_ATOMICS_64 && is_long_atomic && node->access.space == IR_LOCAL)
        return "64-bit atomics in local memory";
    return lacks & COMPILER_LACKS_SUBGROUPS && survey_is_about_subgroups(node) ? "subgroups" : NULL;
}

void require_features(arena *memory, const kernel_signature *signature, const ir_function *function,
                      uint32_t lacks) {
    source_place place = signature->place;
    const bool *is_foreign =
        lacks & COMPILER_LACKS_ADDRESSES ? foreign_pointers(memory, function) : NULL;
    IR_EACH_NESTED (node, &function->body) {
        place = source_is_users(node->place) ? *node->place : place;
        const char *feature = missing_feature(node, lacks);
        if (is_foreign && ir_is_access(node) && is_foreign[ir_arg(node, IR_POINTER)->id])
            feature = "device addresses, for a pointer that was stored or made from a number";
        if (feature)
            source_fail(memory, place, RN_ERROR_UNSUPPORTED,
                        "this needs %s, which the device lacks", feature);
    }
}

void require_no_compute(arena *memory, const compiler_traits *traits, uint32_t lacks) {
    if (traits->compute_need)
        source_fail(memory, traits->compute_place, RN_ERROR_UNSUPPORTED,
                    "this needs compute shaders, for %s, %s", traits->compute_need,
                    lacks & COMPILER_LACKS_COMPUTE ? "which the device lacks"
                                                   : "so it cannot be a fragment shader");
}
