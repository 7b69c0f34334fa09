/* Mesa's software drivers run a group's rows in whole vectors. The spare lanes at the end of a row
 * store nothing and load zeros, but a loop goes on until they have left it too. If it counts on
 * what it loads, they never do, and use up the trips that loop_check.c watches. So they leave at
 * once. */
#include "passes/rewrite.h"
#include "passes/shader/shader.h"

enum {
    VECTOR_LANES = 8
};

typedef struct releaser {
    rewriter r;
    ir_node *is_spare;
} releaser;

/* Whether it is a constant, or goes from one in constant steps. */
static bool is_fixed(const ir_node *loop, const ir_node *value) {
    if (value->op != IR_PARAM || value->part.owner != loop)
        return value->op == IR_CONST;
    const ir_node *next = loop->blocks->yields.items[value->part.index];
    return ir_arg(loop, value->part.index)->op == IR_CONST && next->op == IR_ADD &&
           ir_arg(next, 0) == value && ir_arg(next, 1)->op == IR_CONST;
}

/* Null if the loop has a fixed count, which must stay plain for the driver to unroll it. */
static const ir_node *exit_for_spare_lanes(const ir_node *loop) {
    IR_EACH (node, loop->blocks) {
        if (node->op != IR_BREAK_IF)
            continue;
        const ir_node *test = ir_arg(node, 0);
        const bool is_counted = ir_ops[test->op].form == IR_FORM_COMPARE &&
                                is_fixed(loop, ir_arg(test, 0)) && is_fixed(loop, ir_arg(test, 1));
        return is_counted ? NULL : node;
    }
    return NULL;
}

static bool visit(rewriter *r, ir_node *old) {
    if (old->op != IR_BREAK_IF || old != exit_for_spare_lanes(old->parent->owner))
        return false;
    ir_list args = rewrite_values(r, old->args);
    ir_break_if(&r->b, ir_binary(&r->b, IR_OR, args.items[0], ((releaser *)r)->is_spare),
                ir_list_from(args, 1));
    return true;
}

static bool needs_exit(const ir_function *function) {
    IR_EACH_NESTED (node, &function->body)
        if (node->op == IR_LOOP && exit_for_spare_lanes(node))
            return true;
    return false;
}

/* Ids cannot tell, since Mesa takes them for zero in a row of one. Nor can a load, which all lanes
 * may share. But an atomic gives zero in a spare lane, whatever the word holds. */
static ir_node *ask_if_spare(ir_builder *b) {
    ir_node *width = ir_emit(
        b, &(ir_node){.op = IR_QUERY, .type = ir_scalar(IR_I32), .query = {IR_LOCAL_SIZE, 0}});
    const ir_access access = {.space = IR_GLOBAL,
                              .align_bytes = 4,
                              .displacement_bytes = KERNEL_STATUS_BYTES - 4,
                              .atomic = IR_ATOMIC_EXCHANGE};
    ir_node *status = ir_ask(b, IR_STATUS_WORD, 0), *one = ir_int(b, IR_I32, 1);
    ir_begin_if(b,
                ir_binary_const(b, IR_NE, ir_binary_const(b, IR_AND, width, VECTOR_LANES - 1), 0));
    ir_atomic_access(b, access, status, one, NULL);
    ir_node *seen = ir_atomic_access(b, access, status, one, NULL);
    ir_else(b, IR_LIST(seen));
    return ir_binary_const(b, IR_EQ, ir_end_if(b, IR_LIST(one)).items[0], 0);
}

ir_function *pass_spare_lanes(arena *memory, const ir_function *function) {
    releaser self = {.r.visit = visit};
    rewrite_begin(&self.r, memory, function);
    if (needs_exit(function))
        self.is_spare = ask_if_spare(&self.r.b);
    rewrite_block(&self.r, &function->body);
    return rewrite_end(&self.r, function);
}
