#include "passes/gpu/leftovers.h"

#include <assert.h>

enum {
    QUEUED_THREADS = 16,
    QUEUED_BYTES = 32, /* a position */
};

/* Moves from a thread's first item to the one that falls to this helper. */
static leftovers with_item(ir_builder *b, leftovers left, ir_node *helper, uint32_t lanes) {
    ir_node **x = &left.shared.axes[0];
    assert(*x);
    *x = ir_binary(
        b, IR_ADD, *x,
        ir_resize(b, (*x)->type.kind, ir_binary_const(b, IR_AND, helper, lanes - 1), false));
    return left;
}

/* The subgroup's first `lanes` threads take the items of its lowest thread that has leftovers, and
 * the next as many those of its highest. */
static leftovers share_in_subgroup(ir_builder *b, uint32_t lanes, position own, ir_node *has_own) {
    int64_t helpers = ((int64_t)1 << 2 * lanes) - 1;
    ir_node *lane = ir_emit(b, &(ir_node){.op = IR_QUERY,
                                          .type = ir_scalar(IR_I32),
                                          .query = {IR_LANE, 0},
                                          .facts.high = MAX_LANES - 1});
    ir_node *can_help = ir_binary_const(
        b, IR_EQ, ir_binary_const(b, IR_AND, ir_ballot(b, ir_int(b, IR_BOOL, 1)), helpers),
        helpers);
    ir_node *wanting =
        ir_resize(b, IR_I32, ir_ballot(b, ir_binary(b, IR_AND, has_own, can_help)), false);
    ir_node *lowest = ir_unary(b, IR_CTZ, wanting);
    ir_node *highest = ir_binary(b, IR_SUB, ir_int(b, IR_I32, 31), ir_unary(b, IR_CLZ, wanting));
    ir_node *takes_lowest = ir_binary_const(b, IR_ULT, lane, lanes);
    ir_node *source =
        ir_binary_const(b, IR_AND, ir_ternary(b, IR_SELECT, takes_lowest, lowest, highest), 31);

    leftovers left = {0};
    ir_node *is_served =
        ir_binary(b, IR_OR, ir_binary(b, IR_EQ, lane, lowest), ir_binary(b, IR_EQ, lane, highest));
    ir_node *is_wanted = ir_binary_const(b, IR_NE, wanting, 0);
    left.has_own = ir_binary(b, IR_AND, has_own,
                             ir_unary(b, IR_NOT, ir_binary(b, IR_AND, is_wanted, is_served)));
    ir_node *takes_highest = ir_binary(b, IR_AND, ir_binary_const(b, IR_ULT, lane, 2 * lanes),
                                       ir_binary(b, IR_NE, lowest, highest));
    left.has_shared =
        ir_binary(b, IR_AND, is_wanted, ir_binary(b, IR_OR, takes_lowest, takes_highest));
    for (uint32_t axis = 0; axis < 3 && own.axes[axis]; axis++)
        left.shared.axes[axis] = ir_shuffle(b, own.axes[axis], source);
    return with_item(b, left, lane, lanes);
}

static ir_node *ask_block(ir_builder *b, ir_query what, uint32_t axis) {
    return ir_emit(b, &(ir_node){.op = IR_QUERY,
                                 .type = ir_scalar(IR_I32),
                                 .query = {what, axis},
                                 .facts.high = 1024});
}

static ir_node *queued_axis(ir_builder *b, ir_node *queue, ir_node *index, uint32_t axis) {
    ir_node *offset =
        ir_binary_const(b, IR_ADD, ir_binary_const(b, IR_MUL, index, QUEUED_BYTES), 8 * axis);
    return ir_binary(b, IR_PTR_ADD, queue, ir_resize(b, IR_I64, offset, false));
}

/* Threads queue in local memory, for as long as the block has enough helpers. */
static leftovers share_in_block(ir_builder *b, uint32_t lanes, position own, ir_node *has_own) {
    ir_kind kind = own.axes[0]->type.kind;
    ir_node *thread = ir_int(b, IR_I32, 0), *threads = ir_int(b, IR_I32, 1);
    for (uint32_t axis = 0; axis < 3 && own.axes[axis]; axis++) {
        thread = ir_binary(b, IR_ADD, thread,
                           ir_binary(b, IR_MUL, ask_block(b, IR_LOCAL_ID, axis), threads));
        threads = ir_binary(b, IR_MUL, threads, ask_block(b, IR_LOCAL_SIZE, axis));
    }
    ir_node *room =
        ir_binary_const(b, IR_UMIN, ir_binary_const(b, IR_UDIV, threads, lanes), QUEUED_THREADS);
    ir_node *count = ir_slot(b, (ir_object){IR_LOCAL, 4, 4}, "edge_count");
    ir_node *queue = ir_slot(b, (ir_object){IR_LOCAL, QUEUED_THREADS * QUEUED_BYTES, 8}, "edges");

    ir_access word = {.space = IR_LOCAL, .align_bytes = 4},
              field = {.space = IR_LOCAL, .align_bytes = ir_kind_bytes(kind)};
    ir_begin_if(b, ir_binary_const(b, IR_EQ, thread, 0));
    ir_store(b, word, count, IR_LIST(ir_int(b, IR_I32, 0)));
    ir_end_if(b, IR_NONE);
    ir_barrier(b);

    ir_begin_if(b, has_own);
    ir_access adding = word;
    adding.atomic = IR_ATOMIC_ADD;
    ir_node *place = ir_atomic_access(b, adding, count, ir_int(b, IR_I32, 1), NULL);
    ir_node *is_served = ir_binary(b, IR_ULT, place, room);
    ir_begin_if(b, is_served);
    for (uint32_t axis = 0; axis < 3 && own.axes[axis]; axis++)
        ir_store(b, field, queued_axis(b, queue, place, axis), IR_LIST(own.axes[axis]));
    ir_end_if(b, IR_NONE);
    ir_else(b, IR_LIST(ir_unary(b, IR_NOT, is_served)));
    leftovers left = {.has_own = ir_end_if(b, IR_LIST(ir_int(b, IR_BOOL, 0))).items[0]};
    ir_barrier(b);

    ir_node *helped = ir_binary_const(b, IR_UDIV, thread, lanes);
    left.has_shared =
        ir_binary(b, IR_ULT, helped,
                  ir_binary(b, IR_UMIN, ir_load(b, word, count, IR_I32, 1).items[0], room));
    helped = ir_binary_const(b, IR_AND, helped, QUEUED_THREADS - 1);
    for (uint32_t axis = 0; axis < 3 && own.axes[axis]; axis++)
        left.shared.axes[axis] =
            ir_load(b, field, queued_axis(b, queue, helped, axis), kind, 1).items[0];
    return with_item(b, left, thread, lanes);
}

leftovers leftovers_share(ir_builder *b, const gpu_layout *layout, position own, ir_node *has_own) {

    return (layout->subgroup_items >= 2 * layout->lanes ? share_in_subgroup : share_in_block)(
        b, layout->lanes, own, has_own);
}
