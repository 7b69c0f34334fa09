/* The table of operations, and questions about kinds, nodes and blocks. */
#include "ir/ir.h"

#include <string.h>

enum {
    PURE = IR_PURE,
    COMMUTES = IR_COMMUTES,
    SIGNED = IR_SIGNED,
    READS = IR_READS,
    WRITES = IR_WRITES,
    CONVERGENT = IR_CONVERGENT,

    INT = 1 << IR_I8 | 1 << IR_I16 | 1 << IR_I32 | 1 << IR_I64,
    FLOAT = 1 << IR_F32 | 1 << IR_F64,
    NUMBER = INT | FLOAT,
    BITS = INT | 1 << IR_BOOL,
    ANY = BITS | FLOAT | 1 << IR_PTR,
};

const ir_op_info ir_ops[IR_OP_COUNT] = {
#define OP(name, spelling, form, kinds, flags, cost) {spelling, IR_FORM_##form, kinds, flags, cost},
#include "ir/ops.def"
#undef OP
};

ir_kind ir_int_kind(uint32_t bytes) {
    return (ir_kind)(IR_I8 + __builtin_ctz(bytes));
}

int64_t ir_const_int(const ir_node *node) {
    return ir_sign_extend(node->type.kind, node->bits);
}

double ir_const_float(const ir_node *node) {
    if (node->type.kind == IR_F32) {
        uint32_t bits = (uint32_t)node->bits;
        float single = 0;
        memcpy(&single, &bits, sizeof single);
        return single;
    }
    double value = 0;
    memcpy(&value, &node->bits, sizeof value);
    return value;
}

bool ir_takes_pointer(const ir_node *call) {
    for (uint32_t i = 0; i < call->args.count; i++)
        if (ir_arg(call, i)->type.kind == IR_PTR)
            return true;
    return false;
}

bool ir_is_argument_root(const ir_node *pointer) {
    if (pointer->op == IR_RESULT)
        return pointer->part.owner->op == IR_LOAD && pointer->part.owner->access.is_texture_field;
    return pointer->op == IR_PARAM && !pointer->part.owner;
}

ir_list ir_access_values(const ir_node *access) {
    return access->results.count ? access->results : ir_list_from(access->args, IR_FIRST_VALUE);
}

ir_node *ir_walk_next(const ir_node *node, const ir_block *root) {
    for (uint32_t i = 0; i < ir_block_count(node); i++)
        if (node->blocks[i].first)
            return node->blocks[i].first;
    for (; !node->next; node = node->parent->owner) {
        const ir_block *block = node->parent;
        if (block == root)
            return NULL;
        if (block->owner->op == IR_IF && block == block->owner->blocks && block[1].first)
            return block[1].first;
    }
    return node->next;
}

bool ir_block_contains(const ir_block *block, ir_op op) {
    IR_EACH_NESTED (node, block)
        if (node->op == op)
            return true;
    return false;
}

uint32_t ir_block_cost(const ir_block *block) {
    uint32_t cost = 0;
    IR_EACH_NESTED (node, block)
        cost += ir_ops[node->op].cost;
    return cost;
}

bool ir_is_read_only(const ir_function *function, const ir_node *param) {
    IR_EACH_NESTED (node, &function->body) {
        if (!ir_is_access(node) || node->access.space != IR_GLOBAL ||
            (node->op == IR_LOAD && !node->access.is_volatile))
            continue;
        const ir_node *pointer = ir_arg(node, IR_POINTER);
        bool is_other = pointer->op == IR_QUERY ||
                        (pointer != param && pointer->op == IR_PARAM && !pointer->part.owner);
        if (!is_other)
            return false;
    }
    return true;
}
