/* Checks visibility, types and structure, so that a faulty pass is caught where it ran. */
#include "ir/ir.h"

#include <assert.h>

typedef struct validator {
    arena *memory;
    const ir_function *function;
    const char *stage;
    const ir_node **visible; /* by id */
} validator;

static void require(const validator *v, const ir_node *node, bool holds, const char *rule) {
    if (!holds)
        arena_fail(v->memory, RN_ERROR_INTERNAL, "internal error after %s in '%s': %s %%%u: %s",
                   v->stage, v->function->name, ir_ops[node->op].spelling, node->id, rule);
}

static void check_uses(const validator *v, const ir_node *user, ir_list values) {
    for (uint32_t i = 0; i < values.count; i++) {
        const ir_node *value = values.items[i];
        require(v, user, value && value->id < v->function->node_count, "an operand is missing");
        assert(value);
        require(v, user, value->op == IR_CONST || v->visible[value->id] == value,
                "an operand is not visible");
        require(v, user, value->type.kind != IR_VOID, "an operand has no value");
    }
}

static void check_match(const validator *v, const ir_node *node, ir_list given, ir_list wanted) {
    require(v, node, given.count == wanted.count, "wrong number of values");
    for (uint32_t i = 0; i < given.count; i++)
        require(v, node, ir_same_type(given.items[i]->type, wanted.items[i]->type),
                "a value has the wrong type");
}

static bool converts_well(ir_op op, ir_kind from, ir_kind to) {
    switch (op) {
    case IR_ZEXT:
    case IR_SEXT: return ir_is_int(to) && to > from;
    case IR_TRUNC: return ir_is_int(to) && to < from;
    case IR_F_TO_S:
    case IR_F_TO_U: return ir_is_int(to);
    case IR_FROM_HALF: return from == IR_I16 && to == IR_F32;
    case IR_TO_HALF: return from == IR_F32 && to == IR_I16;
    case IR_BITCAST:
        return from != IR_BOOL && to != IR_BOOL && ir_kind_bytes(from) == ir_kind_bytes(to);
    default: return ir_is_float(to);
    }
}

static void check_regular(const validator *v, const ir_node *node) {
    static const uint32_t arity[] = {[IR_FORM_UNARY] = 1,
                                     [IR_FORM_BINARY] = 2,
                                     [IR_FORM_TERNARY] = 3,
                                     [IR_FORM_COMPARE] = 2,
                                     [IR_FORM_CONVERT] = 1};
    const ir_op_info *info = &ir_ops[node->op];
    require(v, node, node->args.count == arity[info->form], "wrong number of operands");
    ir_type type = ir_arg(node, 0)->type;
    require(v, node, info->kinds >> type.kind & 1, "not for this kind of operand");
    for (uint32_t i = 1; i < node->args.count; i++)
        require(v, node, ir_same_type(ir_arg(node, i)->type, type), "operand types differ");
    require(v, node, node->type.lanes == type.lanes, "lanes differ");
    if (info->form == IR_FORM_CONVERT)
        require(v, node, converts_well(node->op, type.kind, node->type.kind), "no such conversion");
    else
        require(v, node, node->type.kind == (info->form == IR_FORM_COMPARE ? IR_BOOL : type.kind),
                "wrong result kind");
}

static void check_access(const validator *v, const ir_node *node) {
    require(v, node,
            ir_arg(node, IR_POINTER)->type.kind == IR_PTR &&
                ir_is_int(ir_arg(node, IR_OFFSET)->type.kind) &&
                ir_arg(node, IR_ENABLED)->type.kind == IR_BOOL,
            "a malformed address");
    require(v, node, __builtin_popcount(node->access.align_bytes) == 1, "a bad alignment");
    ir_list values = ir_access_values(node);
    require(v, node, values.count && values.items[0]->type.kind != IR_BOOL,
            "nothing that memory can hold");
    for (uint32_t i = 1; i < values.count; i++)
        require(v, node, ir_same_type(values.items[i]->type, values.items[0]->type),
                "components differ");
}

static bool is_inside(const ir_node *node, const ir_node *outer) {
    while (node && node != outer)
        node = node->parent->owner;
    return node != NULL;
}

static void check_special(const validator *v, ir_node *node) {
    const ir_node *owner = node->parent->owner;
    if (node->op == IR_IF || node->op == IR_BREAK_IF)
        require(v, node, ir_same_type(ir_arg(node, 0)->type, ir_scalar(IR_BOOL)),
                "the condition is not a BOOL");
    switch (node->op) {
    case IR_SELECT:
        require(v, node, ir_arg(node, 0)->type.kind == IR_BOOL, "the condition is not a BOOL");
        check_match(v, node, ir_list_from(node->args, 1), (ir_list){(ir_node *[]){node, node}, 2});
        break;
    case IR_PTR_ADD:
        require(v, node,
                ir_arg(node, 0)->type.kind == IR_PTR && ir_arg(node, 1)->type.kind == IR_I64,
                "wrong operands");
        break;
    case IR_SET:
        require(v, node,
                ir_arg(node, 0)->op == IR_VAR &&
                    ir_same_type(ir_arg(node, 0)->type, ir_arg(node, 1)->type),
                "wrong operands");
        break;
    case IR_CALL:
        if (!node->callee->is_builtin) {
            check_match(v, node, node->args, node->callee->body.params);
            check_match(v, node, node->results, node->callee->body.yields);
        }
        break;
    case IR_LOOP: check_match(v, node, node->args, node->blocks->params); break;
    case IR_BREAK_IF:
        require(v, node, owner && owner->op == IR_LOOP, "not directly in a loop");
        check_match(v, node, ir_list_from(node->args, 1), owner->results);
        break;
    case IR_EXIT: require(v, node, is_inside(node, node->target), "not inside its target"); break;
    default: break;
    }
}

static void show(const validator *v, ir_list values, bool is_visible) {
    for (uint32_t i = 0; i < values.count; i++)
        v->visible[values.items[i]->id] = is_visible ? values.items[i] : NULL;
}

static void check_block(const validator *v, const ir_block *block, const ir_node *owner) {
    show(v, block->params, true);
    IR_EACH (node, block) {
        require(v, node, node->parent == block, "wrong parent");
        check_uses(v, node, node->args);
        if (ir_is_access(node))
            check_access(v, node);
        else if (ir_ops[node->op].form == IR_FORM_SPECIAL)
            check_special(v, node);
        else
            check_regular(v, node);
        for (uint32_t i = 0; i < ir_block_count(node); i++) {
            check_block(v, &node->blocks[i], node);
            check_match(v, node, node->blocks[i].yields,
                        node->op == IR_LOOP ? node->blocks->params : node->results);
        }
        v->visible[node->id] = node;
        show(v, node->results, true);
    }
    check_uses(v, owner, block->yields);
    show(v, block->params, false);
    IR_EACH (node, block) {
        v->visible[node->id] = NULL;
        show(v, node->results, false);
    }
}

void ir_validate(arena *memory, const ir_function *function, const char *stage) {
    validator v = {memory, function, stage,
                   ARENA_ARRAY(memory, const ir_node *, function->node_count)};
    check_block(&v, &function->body, &(ir_node){.op = IR_SCOPE});
}
