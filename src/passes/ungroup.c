/* Frees a kernel from its groups. With `group * size + local` written in terms of the global id,
 * the builder cancels the two, and the items can then be run in any arrangement. */
#include "passes/passes.h"
#include "passes/rewrite.h"

typedef struct ungrouper {
    rewriter r;
    const uint32_t *local_size;
} ungrouper;

static bool visit(rewriter *r, ir_node *old) {
    if (old->op != IR_QUERY || (old->query.what != IR_LOCAL_SIZE && old->query.what != IR_LOCAL_ID))
        return false;
    ir_builder *b = &r->b;
    uint32_t axis = old->query.axis, items = ((ungrouper *)r)->local_size[axis];
    ir_node *value = ir_int(b, IR_I64, items);
    if (old->query.what == IR_LOCAL_ID) {
        ir_node *index =
            ir_binary(b, IR_SUB, ir_ask(b, IR_GLOBAL_ID, axis), ir_ask(b, IR_GLOBAL_OFFSET, axis));
        value =
            ir_binary(b, IR_SUB, index, ir_binary(b, IR_MUL, ir_ask(b, IR_GROUP_ID, axis), value));
    }
    rewrite_bind(r, old, value);
    return true;
}

ir_function *pass_ungroup(arena *memory, const ir_function *function,
                          const uint32_t local_size[3]) {
    ungrouper u = {{.visit = visit}, local_size};
    ir_function *freed = rewrite_function(&u.r, memory, function);
    IR_EACH (node, &freed->body)
        if (node->op == IR_QUERY && node->query.what == IR_GROUP_ID)
            return NULL;
    return freed;
}
