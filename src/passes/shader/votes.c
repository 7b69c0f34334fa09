/* Lets a work-group vote through a word of local memory, for targets that only have barriers. */
#include "passes/rewrite.h"
#include "passes/shader/shader.h"

typedef struct voter {
    rewriter r;
    ir_node *word;
} voter;

static bool visit(rewriter *r, ir_node *old) {
    if (old->op != IR_GROUP_ANY)
        return false;
    ir_builder *b = &r->b;
    ir_node *word = ((voter *)r)->word;
    const ir_access access = {.space = IR_LOCAL, .align_bytes = 4};
    ir_barrier(b); /* everyone has read the last vote */
    ir_store(b, access, word, IR_LIST(ir_int(b, IR_I32, 0)));
    ir_barrier(b);
    ir_begin_if(b, rewrite_value(r, ir_arg(old, 0)));
    ir_store(b, access, word, IR_LIST(ir_int(b, IR_I32, 1)));
    ir_end_if(b, IR_NONE);
    ir_barrier(b);
    rewrite_bind(r, old,
                 ir_binary_const(b, IR_NE, ir_load(b, access, word, IR_I32, 1).items[0], 0));
    return true;
}

ir_function *pass_votes(arena *memory, const ir_function *function) {
    voter v = {.r.visit = visit};
    rewrite_begin(&v.r, memory, function);
    v.word = ir_slot(&v.r.b, (ir_object){IR_LOCAL, VOTE_LOCAL_BYTES, VOTE_LOCAL_BYTES}, "vote");
    rewrite_block(&v.r, &function->body);
    return rewrite_end(&v.r, function);
}
