/* Atomics and calls on lanes: a loop over the enabled ones, with the operands and results in
 * arrays. A group runs on one thread, so only global atomics need to be atomic. */
#include "ir/fold.h"
#include "passes/counted.h"
#include "passes/cpu/cpu.h"
#include "passes/cpu/registers.h"

#include <assert.h>

typedef struct lane_array {
    ir_node *slot; /* or the value itself, if it has no lanes */
    ir_type type;
} lane_array;

static lane_array new_array(register_pass *p, ir_type type) {
    uint32_t bytes = pieces_count(type, registers_type(p, type.kind)) * p->register_bytes;
    return (lane_array){
        ir_slot(&p->c.r.b, (ir_object){IR_PRIVATE, bytes, p->register_bytes}, "lanes"), type};
}

static ir_node *move_piece(register_pass *p, lane_array array, uint32_t index, ir_node *value) {
    ir_builder *b = &p->c.r.b;
    ir_type type = registers_type(p, array.type.kind);
    ir_access access = {.space = IR_PRIVATE,
                        .align_bytes = p->register_bytes,
                        .displacement_bytes = (int32_t)(index * p->register_bytes),
                        .stride_bytes = (int32_t)ir_kind_bytes(type.kind),
                        .lane_count = type.lanes};
    ir_node *args[] = {array.slot, ir_int(b, IR_I64, 0), ir_int(b, IR_BOOL, 1), value};
    ir_node *made = ir_access_node(b, value ? IR_STORE : IR_LOAD, access,
                                   (ir_list){args, IR_FIRST_VALUE + (value != NULL)}, type, 1);
    return value ? NULL : made->results.items[0];
}

static lane_array spill(register_pass *p, ir_node *old) {
    if (old->type.lanes == 1 || old->op == IR_SPLAT)
        return (lane_array){rewrite_value(&p->c.r, old->op == IR_SPLAT ? ir_arg(old, 0) : old),
                            ir_scalar(old->type.kind)};
    if (old->op == IR_CONST)
        return (lane_array){ir_const(&p->c.r.b, ir_scalar(old->type.kind), old->bits),
                            ir_scalar(old->type.kind)};
    lane_array array = new_array(p, old->type);
    ir_list pieces = registers_of(p, old);
    for (uint32_t i = 0; i < pieces.count; i++)
        move_piece(p, array, i, pieces.items[i]);
    return array;
}

static void reload(register_pass *p, const ir_node *old, lane_array array) {
    ir_list pieces =
        ir_list_new(p->c.r.b.memory, pieces_count(old->type, registers_type(p, old->type.kind)));
    for (uint32_t i = 0; i < pieces.count; i++)
        pieces.items[i] = move_piece(p, array, i, NULL);
    p->c.pieces[old->id] = pieces;
}

/* Reads a lane, or writes `value` to it. */
static ir_node *move_lane(ir_builder *b, lane_array array, ir_node *lane, ir_node *value) {
    if (array.type.lanes == 1)
        return array.slot;
    ir_access access = {.space = IR_PRIVATE, .align_bytes = ir_kind_bytes(array.type.kind)};
    ir_node *pointer =
        ir_binary(b, IR_PTR_ADD, array.slot, ir_binary_const(b, IR_MUL, lane, access.align_bytes));
    if (!value)
        return ir_load(b, access, pointer, array.type.kind, 1).items[0];
    ir_store(b, access, pointer, IR_LIST(value));
    return value;
}

static ir_node *atomic_result(ir_builder *b, ir_atomic atomic, ir_node *before, ir_list operands) {
    static const ir_op ops[] = {
        [IR_ATOMIC_ADD] = IR_ADD,   [IR_ATOMIC_AND] = IR_AND,   [IR_ATOMIC_OR] = IR_OR,
        [IR_ATOMIC_XOR] = IR_XOR,   [IR_ATOMIC_SMIN] = IR_SMIN, [IR_ATOMIC_SMAX] = IR_SMAX,
        [IR_ATOMIC_UMIN] = IR_UMIN, [IR_ATOMIC_UMAX] = IR_UMAX};
    assert(operands.count == (atomic == IR_ATOMIC_COMPARE_EXCHANGE ? 2 : 1));
    if (atomic >= IR_ATOMIC_ADD)
        return ir_binary(b, ops[atomic], before, operands.items[0]);
    if (atomic != IR_ATOMIC_COMPARE_EXCHANGE)
        return atomic == IR_ATOMIC_LOAD ? before : operands.items[0];
    ir_kind bits = ir_int_kind(ir_kind_bytes(before->type.kind));
    ir_node *matches = ir_binary(b, IR_EQ, ir_convert(b, IR_BITCAST, bits, before),
                                 ir_convert(b, IR_BITCAST, bits, operands.items[1]));
    return ir_ternary(b, IR_SELECT, matches, operands.items[0], before);
}

static ir_node *update_one(ir_builder *b, const ir_node *old, ir_list args) {
    ir_type type = ir_scalar(old->type.kind);
    if (old->access.space == IR_GLOBAL)
        return ir_access_node(b, IR_ATOMIC, old->access, args, type, 0);
    ir_access plain = {.space = old->access.space,
                       .align_bytes = old->access.align_bytes,
                       .displacement_bytes = old->access.displacement_bytes};
    ir_node *before =
        ir_access_node(b, IR_LOAD, plain, (ir_list){args.items, IR_FIRST_VALUE}, type, 1)
            ->results.items[0];
    ir_node *after =
        atomic_result(b, old->access.atomic, before, ir_list_from(args, IR_FIRST_VALUE));
    ir_access_node(
        b, IR_STORE, plain,
        IR_LIST(args.items[IR_POINTER], args.items[IR_OFFSET], args.items[IR_ENABLED], after), type,
        0);
    return before;
}

void registers_lone_atomic(register_pass *p, ir_node *old) {
    rewriter *r = &p->c.r;
    rewrite_bind(r, old, update_one(&r->b, old, rewrite_values(r, old->args)));
}

/* Opens a loop over the enabled lanes, and gives the lane. */
static ir_node *begin_lanes(register_pass *p, ir_node *enabled, ir_node **state) {
    ir_builder *b = &p->c.r.b;
    if (ir_is_const(enabled, 1)) {
        *state =
            counted_begin(b, ir_int(b, IR_I64, 0), ir_int(b, IR_I64, enabled->type.lanes), "lane");
        return *state;
    }
    *state = ir_begin_loop(b, IR_LIST(registers_mask_bits(p, enabled)))->blocks->params.items[0];
    ir_break_if(b, ir_binary_const(b, IR_EQ, *state, 0), IR_NONE);
    return ir_unary(b, IR_CTZ, *state);
}

static void end_lanes(ir_builder *b, const ir_node *enabled, ir_node *state) {
    if (ir_is_const(enabled, 1))
        counted_end(b, state);
    else
        ir_end_loop(b, IR_LIST(ir_binary(b, IR_AND, state, ir_binary_const(b, IR_ADD, state, -1))));
}

/* Whether the lanes update one global location in a way that can be gathered in a private one
 * first. Locked instructions on a shared line are what such kernels spend their time on. */
static bool can_batch(const ir_node *old) {
    return old->access.space == IR_GLOBAL && old->access.atomic >= IR_ATOMIC_ADD &&
           ir_is_int(old->type.kind) && ir_arg(old, IR_POINTER)->type.lanes == 1 &&
           ir_arg(old, IR_OFFSET)->type.lanes == 1;
}

static ir_node *identity(ir_builder *b, ir_atomic atomic, ir_kind kind) {
    ir_facts range = ir_no_facts(kind);
    switch (atomic) {
    case IR_ATOMIC_AND:
    case IR_ATOMIC_UMIN: return ir_int(b, kind, -1);
    case IR_ATOMIC_SMIN: return ir_int(b, kind, range.high);
    case IR_ATOMIC_SMAX: return ir_int(b, kind, range.low);
    default: return ir_int(b, kind, 0);
    }
}

static void batch_atomic(register_pass *p, const ir_node *old, const lane_array *operands) {
    ir_builder *b = &p->c.r.b;
    ir_atomic atomic = old->access.atomic;
    lane_array total = new_array(p, old->type), before = new_array(p, old->type);
    ir_node *first = ir_int(b, IR_I64, 0), *state = NULL;
    move_lane(b, total, first, identity(b, atomic, old->type.kind));
    ir_node *lane = begin_lanes(p, ir_arg(old, IR_ENABLED), &state);
    ir_node *so_far = move_lane(b, before, lane, move_lane(b, total, first, NULL));
    move_lane(b, total, first,
              atomic_result(b, atomic, so_far,
                            IR_LIST(move_lane(b, operands[IR_FIRST_VALUE], lane, NULL))));
    end_lanes(b, ir_arg(old, IR_ENABLED), state);

    ir_node *start = update_one(b, old,
                                IR_LIST(operands[IR_POINTER].slot, operands[IR_OFFSET].slot,
                                        ir_int(b, IR_BOOL, 1), move_lane(b, total, first, NULL)));
    reload(p, old, before);
    ir_list pieces = p->c.pieces[old->id];
    for (uint32_t i = 0; i < pieces.count; i++)
        pieces.items[i] = atomic_result(b, atomic, start, IR_LIST(pieces.items[i]));
}

static lane_array *spill_all(register_pass *p, ir_list old) {
    lane_array *arrays = ARENA_ARRAY(p->c.r.b.memory, lane_array, old.count);
    for (uint32_t i = 0; i < old.count; i++)
        arrays[i] = old.items[i]->type.kind == IR_BOOL
                        ? (lane_array){ir_int(&p->c.r.b, IR_BOOL, 1), ir_scalar(IR_BOOL)}
                        : spill(p, old.items[i]);
    return arrays;
}

static ir_list run_one(ir_builder *b, const ir_node *old, ir_list args) {
    ir_list results = ir_list_new(b->memory, 1);
    if (old->op == IR_ATOMIC) {
        results.items[0] = update_one(b, old, args);
        return results;
    }
    ir_kind *kinds = ARENA_ARRAY(b->memory, ir_kind, old->results.count);
    for (uint32_t i = 0; i < old->results.count; i++)
        kinds[i] = old->results.items[i]->type.kind;
    return ir_call(b, old->callee, (ir_list){args.items, args.count - 1}, kinds,
                   old->results.count);
}

void registers_by_lane(register_pass *p, ir_node *old) {
    ir_builder *b = &p->c.r.b;
    ir_node *enabled = ir_arg(old, old->op == IR_ATOMIC ? IR_ENABLED : old->args.count - 1);
    lane_array *operands = spill_all(p, old->args);
    if (old->op == IR_ATOMIC && can_batch(old)) {
        batch_atomic(p, old, operands);
        return;
    }
    ir_list old_results = old->op == IR_ATOMIC ? (ir_list){&old, 1} : old->results;
    lane_array *results = ARENA_ARRAY(b->memory, lane_array, old_results.count);
    for (uint32_t i = 0; i < old_results.count; i++)
        results[i] = new_array(p, old_results.items[i]->type);

    ir_node *state = NULL;
    ir_node *lane = begin_lanes(p, enabled, &state);
    ir_list args = ir_list_new(b->memory, old->args.count);
    for (uint32_t i = 0; i < args.count; i++)
        args.items[i] = move_lane(b, operands[i], lane, NULL);
    ir_list values = run_one(b, old, args);
    for (uint32_t i = 0; i < old_results.count; i++)
        move_lane(b, results[i], lane, values.items[i]);
    end_lanes(b, enabled, state);

    for (uint32_t i = 0; i < old_results.count; i++)
        reload(p, old_results.items[i], results[i]);
}
