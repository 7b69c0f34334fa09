/* Mesa's software drivers, in some versions, give all the loops of a shader 65,535 trips together,
 * and after that end each loop silently on its first trip. A short loop at the end of the kernel
 * thus miscounts exactly when an earlier one may have been cut short, and reports that. */
#include "passes/rewrite.h"
#include "passes/shader/shader.h"

ir_function *pass_loop_check(arena *memory, const ir_function *function) {
    rewriter r = {0};
    ir_builder *b = &r.b;
    rewrite_begin(&r, memory, function);
    rewrite_block(&r, &function->body);
    if (!ir_block_contains(&function->body, IR_LOOP) &&
        !ir_block_contains(&function->body, IR_ATOMIC))
        return rewrite_end(&r, function);

    /* The rank is a count that the driver's compiler cannot know. */
    ir_node *rank = ir_emit(
        b, &(ir_node){.op = IR_QUERY, .type = ir_scalar(IR_I32), .query = {IR_WORK_DIM, 0}});
    ir_node *trips = ir_binary_const(b, IR_ADD, rank, 1), *one = ir_int(b, IR_I32, 1);
    ir_node **state = ir_begin_loop(b, IR_LIST(trips, one))->blocks->params.items;
    ir_break_if(b, ir_binary_const(b, IR_EQ, state[0], 0), IR_LIST(state[1]));
    ir_node *power = ir_end_loop(b, IR_LIST(ir_binary_const(b, IR_ADD, state[0], -1),
                                            ir_binary_const(b, IR_MUL, state[1], 2)))
                         .items[0];
    ir_name(power, "loop_check");
    ir_begin_if(b, ir_binary(b, IR_NE, power, ir_binary(b, IR_SHL, one, trips)));
    ir_store(b, (ir_access){.space = IR_GLOBAL, .align_bytes = 4}, ir_ask(b, IR_STATUS_WORD, 0),
             IR_LIST(ir_int(b, IR_I32, KERNEL_CUT_LOOP)));
    ir_end_if(b, IR_NONE);
    return rewrite_end(&r, function);
}
