/* A listing of the IR, for people and for tests of its shape. */
#include "ir/ir.h"

#include <inttypes.h>

static void print_type(text *out, ir_type type) {
    static const char *const names[] = {"void", "bool", "i8",  "i16", "i32",
                                        "i64",  "f32",  "f64", "ptr"};
    text_add(out, names[type.kind]);
    if (type.lanes > 1)
        text_printf(out, "x%u", type.lanes);
}

static void print_list(text *out, ir_list list, bool with_types) {
    for (uint32_t i = 0; i < list.count; i++) {
        const ir_node *value = list.items[i];
        text_add(out, i ? ", " : "");
        if (value->op != IR_CONST)
            text_printf(out, "%%%s%s%u", value->name ? value->name : "", value->name ? "." : "",
                        value->id);
        else if (ir_is_float(value->type.kind))
            text_printf(out, "%g", ir_const_float(value));
        else
            text_printf(out, "%" PRId64, ir_const_int(value));
        if (with_types) {
            text_add(out, ":");
            print_type(out, value->type);
        }
    }
}

static void print_payload(text *out, const ir_node *node) {
    static const char *const spaces[] = {"private", "local", "global", "constant", "generic"};
    if (ir_is_access(node))
        text_printf(out, " [%s %+d align %u stride %d]", spaces[node->access.space],
                    node->access.displacement_bytes, node->access.align_bytes,
                    node->access.stride_bytes);
    else if (node->op == IR_SLOT)
        text_printf(out, " [%s %u]", spaces[node->object.space], node->object.size_bytes);
    else if (node->op == IR_QUERY)
        text_printf(out, " [%d axis %u]", node->query.what, node->query.axis);
    else if (node->op == IR_CALL)
        text_printf(out, " [%s]", node->callee->name);
    else if (node->op == IR_EXIT)
        text_printf(out, " [#%u]", node->target->id);
    else if (node->op == IR_LOOP || node->op == IR_SCOPE)
        text_printf(out, " [#%u]", node->id);
}

static void print_block(text *out, const ir_block *block, int indent) {
    if (block->params.count) {
        text_add(out, " (");
        print_list(out, block->params, true);
        text_add(out, ")");
    }
    text_add(out, " {\n");
    IR_EACH (node, block) {
        ir_list defined = node->type.kind == IR_VOID ? node->results : (ir_list){&node, 1};
        text_printf(out, "%*s", indent + 2, "");
        print_list(out, defined, true);
        text_printf(out, "%s%s ", defined.count ? " = " : "", ir_ops[node->op].spelling);
        print_list(out, node->args, false);
        print_payload(out, node);
        for (uint32_t i = 0; i < ir_block_count(node); i++)
            print_block(out, &node->blocks[i], indent + 2);
        text_add(out, "\n");
    }
    if (block->yields.count) {
        text_printf(out, "%*syield ", indent + 2, "");
        print_list(out, block->yields, false);
        text_add(out, "\n");
    }
    text_printf(out, "%*s}", indent, "");
}

void ir_print(text *out, const ir_function *function) {
    text_add(out, function->name);
    print_block(out, &function->body, 0);
    text_add(out, "\n");
}
