/* Questions about accesses, for passes that move or join them. */
#ifndef RUNNEL_PASSES_ACCESS_H
#define RUNNEL_PASSES_ACCESS_H

#include "ir/ir.h"

static inline ir_kind access_kind(const ir_node *access) {
    return ir_access_values(access).items[0]->type.kind;
}

static inline int32_t access_element_bytes(const ir_node *access) {
    return (int32_t)ir_kind_bytes(access_kind(access));
}

/* The displacement of the byte after it. */
static inline int32_t access_end(const ir_node *access) {
    return access->access.displacement_bytes +
           (int32_t)ir_access_values(access).count * access_element_bytes(access);
}

static inline bool access_is_plain(const ir_node *node) {
    return (node->op == IR_LOAD || node->op == IR_STORE) && !node->access.is_volatile;
}

static inline bool access_same_base(const ir_node *a, const ir_node *b) {
    return ir_arg(a, IR_POINTER) == ir_arg(b, IR_POINTER) &&
           ir_arg(a, IR_OFFSET) == ir_arg(b, IR_OFFSET);
}

static inline bool access_has_own_object(const ir_node *access, bool is_disjoint) {
    const ir_node *pointer = ir_arg(access, IR_POINTER);
    return pointer->op == IR_SLOT ||
           (is_disjoint && access->access.space != IR_LOCAL && ir_is_argument_root(pointer));
}

static inline bool access_may_overlap(const ir_node *a, const ir_node *b, bool is_disjoint) {
    if (access_same_base(a, b))
        return a->access.displacement_bytes < access_end(b) &&
               b->access.displacement_bytes < access_end(a);
    bool are_apart = ir_arg(a, IR_POINTER) != ir_arg(b, IR_POINTER) &&
                     access_has_own_object(a, is_disjoint) && access_has_own_object(b, is_disjoint);
    return !are_apart && (a->access.space == b->access.space || a->access.space == IR_GENERIC ||
                          b->access.space == IR_GENERIC);
}

#endif
