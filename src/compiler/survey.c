/* Finds what a kernel needs, from its IR as the front end gives it. The built-in library need not
 * be read: it only learns of groups through its arguments. */
#include "compiler/unit.h"

#include <string.h>

enum {
    /* A fold of larger ones has so many loops over arrays that llvmpipe takes many minutes in a
     * fragment shader.
     */
    MAX_FRAGMENT_FOLD_BYTES = 512
};

static bool is_about_groups(ir_query what) {
    return what == IR_LOCAL_ID || what == IR_GROUP_ID || what == IR_LOCAL_SIZE ||
           what == IR_GROUP_COUNT || what == IR_SUBGROUP_SIZE;
}

bool survey_is_about_subgroups(const ir_node *node) {
    return ir_has_flag(node, IR_CONVERGENT) ||
           (node->op == IR_QUERY && node->query.what == IR_SUBGROUP_SIZE) ||
           (node->op == IR_FENCE && node->fence == IR_FENCE_SUBGROUP);
}

static const char *compute_need(const kernel_signature *signature, const ir_node *node) {
    if (node->op == IR_BARRIER)
        return "a barrier";
    if (node->op == IR_ATOMIC)
        return "atomics";
    if (survey_is_about_subgroups(node))
        return "subgroups";
    if (node->op == IR_FENCE)
        return "a memory fence";
    if (node->op == IR_QUERY)
        return node->query.what == IR_PRINTF_BUFFER ? "printf"
               : is_about_groups(node->query.what)  ? "work-groups"
                                                    : NULL;
    if (ir_is_access(node) && node->access.space == IR_LOCAL)
        return "local memory";
    if (node->op != IR_STORE || node->access.space != IR_GLOBAL)
        return NULL;
    const ir_node *pointer = ir_arg(node, IR_POINTER);
    const bool is_output = signature && pointer->op == IR_PARAM && !pointer->part.owner &&
                           signature->params[pointer->part.index].role == KERNEL_STREAM_OUT;
    return is_output ? NULL : "scatter";
}

static void note_compute_need(compiler_traits *traits, const char *need, source_place place) {
    if (need && !traits->compute_need) {
        traits->compute_need = need;
        traits->compute_place = place;
    }
}

/* What the nodes did not show, because the built-in library does it, or nothing does. */
static void note_compute_params(compiler_traits *traits, const kernel_signature *signature) {
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const kernel_param *param = &signature->params[i];
        note_compute_need(traits,
                          param->role == KERNEL_SCATTER                       ? "scatter"
                          : param->role == KERNEL_TEXTURE && !param->is_const ? "writing a texture"
                                                                              : NULL,
                          param->place);
        if (signature->is_reduction && param->role == KERNEL_STREAM_OUT &&
            param->element.size_bytes > MAX_FRAGMENT_FOLD_BYTES)
            note_compute_need(traits, "reducing elements of over 512 bytes", param->place);
    }
    note_compute_need(traits,
                      !signature->is_stream ? "a kernel without streams"
                      : traits->uses_groups ? "local memory"
                                            : NULL,
                      signature->place);
}

/* The library may use the subgroup for it, but does not need one. */
static bool multiplies_matrices(const ir_node *node) {
    const char *name = node->op == IR_CALL && node->callee->is_builtin ? node->callee->name : "";
    return strncmp(name, "matrix_mad", strlen("matrix_mad")) == 0;
}

static void survey_node(kernel_survey *found, const ir_node *node) {
    compiler_traits *traits = &found->traits;
    bool is_query = node->op == IR_QUERY;
    bool is_local = node->op == IR_SLOT && node->object.space == IR_LOCAL;
    found->uses_subgroups =
        found->uses_subgroups || survey_is_about_subgroups(node) || multiplies_matrices(node);
    found->has_volatile = found->has_volatile || (node->op == IR_STORE && node->access.is_volatile);
    if (is_query && node->query.what <= IR_GROUP_ID && node->query.axis >= traits->rank)
        traits->rank = node->query.axis + 1;
    traits->uses_printf = traits->uses_printf || (is_query && node->query.what == IR_PRINTF_BUFFER);
    found->items_cooperate =
        found->items_cooperate || found->uses_subgroups || is_local || node->op == IR_BARRIER;
    traits->uses_groups = traits->uses_groups || (is_query && is_about_groups(node->query.what));
    if (!is_local)
        return;
    uint64_t align = node->object.align_bytes;
    uint64_t bytes = (traits->local_bytes + align - 1) / align * align + node->object.size_bytes;
    traits->local_bytes = bytes < UINT32_MAX ? (uint32_t)bytes : UINT32_MAX;
}

kernel_survey survey_kernel(compiler_unit *unit, uint32_t kernel) {
    kernel_survey found = {.traits.rank = 1};
    const kernel_signature *signature =
        front_kernel_signature(unit->front, front_plain_entry(unit->front, kernel));
    if (signature->error) /* in the scratch arena, so that the other kernels stay usable */
        arena_fail(&unit->scratch, RN_ERROR_SOURCE, "%s", signature->error);
    for (uint32_t i = 0; i < signature->param_count; i++)
        found.items_cooperate = found.items_cooperate || signature->params[i].role == KERNEL_LOCAL;

    VEC(const ir_function *) reached = {0};
    VEC_PUSH(&unit->scratch, &reached, front_lower_kernel(unit->front, kernel));
    for (uint32_t next = 0; next < reached.count; next++)
        IR_EACH_NESTED (node, &reached.items[next]->body) {
            survey_node(&found, node);
            note_compute_need(&found.traits, compute_need(next ? NULL : signature, node),
                              node->place ? *node->place : signature->place);
            bool is_new = node->op == IR_CALL && !node->callee->is_builtin;
            for (uint32_t i = 0; is_new && i < reached.count; i++)
                is_new = reached.items[i] != node->callee;
            if (is_new)
                VEC_PUSH(&unit->scratch, &reached, node->callee);
        }
    found.traits.uses_groups = found.traits.uses_groups || found.items_cooperate;
    note_compute_params(&found.traits, signature);
    return found;
}
