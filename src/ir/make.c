/* Short ways to make each kind of node, all through ir_emit(). */
#include "ir/fold.h"

#include <string.h>

void ir_name(ir_node *value, const char *name) {
    if (!value->name && value->op != IR_CONST)
        value->name = name;
}

ir_node *ir_int(ir_builder *b, ir_kind kind, int64_t value) {
    return ir_const(b, ir_scalar(kind), (uint64_t)value);
}

ir_node *ir_float(ir_builder *b, ir_kind kind, double value) {
    return ir_const(b, ir_scalar(kind), ir_float_bits(kind, value));
}

ir_node *ir_apply(ir_builder *b, ir_op op, ir_type type, ir_node *x) {
    return ir_emit(b, &(ir_node){.op = op, .type = type, .args = IR_LIST(x)});
}

ir_node *ir_permute(ir_builder *b, ir_node *x, ir_node *y, const uint8_t *picks) {
    uint8_t *kept = ARENA_ARRAY(b->memory, uint8_t, x->type.lanes);
    memcpy(kept, picks, x->type.lanes);
    return ir_emit(
        b, &(ir_node){.op = IR_PERMUTE, .type = x->type, .args = IR_LIST(x, y), .picks = kept});
}

ir_node *ir_unary(ir_builder *b, ir_op op, ir_node *x) {
    return ir_apply(b, op, x->type, x);
}

ir_node *ir_binary(ir_builder *b, ir_op op, ir_node *x, ir_node *y) {
    ir_kind kind = ir_ops[op].form == IR_FORM_COMPARE ? IR_BOOL : x->type.kind;
    if (op == IR_PTR_ADD)
        y = ir_resize(b, IR_I64, y, true);
    if (x->type.kind == IR_PTR && kind == IR_BOOL) {
        x = ir_convert(b, IR_BITCAST, IR_I64, x);
        y = ir_convert(b, IR_BITCAST, IR_I64, y);
    }
    return ir_emit(b, &(ir_node){.op = op,
                                 .type = ir_scalar(kind),
                                 .args = IR_LIST(x, y),
                                 .may_contract = b->may_contract && ir_is_float(kind)});
}

ir_node *ir_binary_const(ir_builder *b, ir_op op, ir_node *x, int64_t value) {
    return ir_binary(b, op, x, ir_int(b, op == IR_PTR_ADD ? IR_I64 : x->type.kind, value));
}

ir_node *ir_ternary(ir_builder *b, ir_op op, ir_node *x, ir_node *y, ir_node *z) {
    return ir_emit(b, &(ir_node){.op = op, .type = z->type, .args = IR_LIST(x, y, z)});
}

ir_node *ir_convert(ir_builder *b, ir_op op, ir_kind to, ir_node *x) {
    return x->type.kind == to ? x : ir_apply(b, op, ir_scalar(to), x);
}

ir_node *ir_resize(ir_builder *b, ir_kind to, ir_node *x, bool is_signed) {
    ir_op extension = is_signed ? IR_SEXT : IR_ZEXT;
    return ir_convert(b, to < x->type.kind ? IR_TRUNC : extension, to, x);
}

ir_node *ir_splat(ir_builder *b, ir_node *x, uint32_t lanes) {
    return x->type.lanes == lanes ? x : ir_apply(b, IR_SPLAT, (ir_type){x->type.kind, lanes}, x);
}

ir_node *ir_ramp(ir_builder *b, ir_type type, int64_t start, int64_t step) {
    if (!step || type.lanes == 1)
        return ir_const(b, type, (uint64_t)start);
    return ir_emit(b, &(ir_node){.op = IR_RAMP, .type = type, .ramp = {start, step}});
}

ir_node *ir_ask(ir_builder *b, ir_query what, uint32_t axis) {
    ir_type type = ir_scalar(what >= IR_PRINTF_BUFFER ? IR_PTR : IR_I64);
    return ir_emit(b, &(ir_node){.op = IR_QUERY, .type = type, .query = {what, axis}});
}

ir_function *ir_builtin(ir_builder *b, const char *name) {
    ir_function *callee = ARENA_NEW(b->memory, ir_function);
    *callee = (ir_function){.name = name, .is_builtin = true};
    return callee;
}

ir_list ir_call(ir_builder *b, ir_function *callee, ir_list args, const ir_kind *results,
                uint32_t result_count) {
    ir_list like = ir_list_new(b->memory, result_count);
    for (uint32_t i = 0; i < result_count; i++)
        like.items[i] = ir_int(b, results[i], 0);
    return ir_emit(b, &(ir_node){.op = IR_CALL,
                                 .type = ir_scalar(IR_VOID),
                                 .args = args,
                                 .results = like,
                                 .callee = callee})
        ->results;
}

ir_node *ir_slot(ir_builder *b, ir_object object, const char *name) {
    return ir_emit(
        b, &(ir_node){.op = IR_SLOT, .type = ir_scalar(IR_PTR), .name = name, .object = object});
}

ir_node *ir_data_address(ir_builder *b, const ir_data *data) {
    return ir_emit(b, &(ir_node){.op = IR_DATA, .type = ir_scalar(IR_PTR), .data = data});
}

ir_node *ir_access_node(ir_builder *b, ir_op op, ir_access access, ir_list args, ir_type type,
                        uint32_t count) {
    ir_node model = {.op = op,
                     .type = op == IR_ATOMIC ? type : ir_scalar(IR_VOID),
                     .args = args,
                     .access = access};
    if (!ir_has_flag(&model, IR_WRITES)) {
        model.results = ir_list_new(b->memory, count);
        for (uint32_t i = 0; i < count; i++)
            model.results.items[i] = ir_const(b, type, 0);
    }
    return ir_emit(b, &model);
}

static ir_list access_args(ir_builder *b, ir_node *pointer, ir_list values) {
    ir_list args = ir_list_new(b->memory, IR_FIRST_VALUE + values.count);
    args.items[IR_POINTER] = pointer;
    args.items[IR_OFFSET] = ir_int(b, IR_I64, 0);
    args.items[IR_ENABLED] = ir_int(b, IR_BOOL, 1);
    for (uint32_t i = 0; i < values.count; i++)
        args.items[IR_FIRST_VALUE + i] = values.items[i];
    return args;
}

ir_list ir_load(ir_builder *b, ir_access access, ir_node *pointer, ir_kind kind, uint32_t count) {
    ir_list results =
        ir_access_node(b, IR_LOAD, access, access_args(b, pointer, IR_NONE), ir_scalar(kind), count)
            ->results;
    ir_list copy = ir_list_new(b->memory, count); /* the caller may change it */
    for (uint32_t i = 0; i < count; i++)
        copy.items[i] = results.items[i];
    return copy;
}

void ir_store(ir_builder *b, ir_access access, ir_node *pointer, ir_list values) {
    ir_access_node(b, IR_STORE, access, access_args(b, pointer, values), ir_scalar(IR_VOID), 0);
}

ir_node *ir_atomic_access(ir_builder *b, ir_access access, ir_node *pointer, ir_node *value,
                          ir_node *expected) {
    ir_list operands = {(ir_node *[]){value, expected}, expected ? 2 : 1};
    return ir_access_node(b, IR_ATOMIC, access, access_args(b, pointer, operands), value->type, 0);
}

void ir_add_fence(ir_builder *b, ir_fence fence) {
    ir_emit(b, &(ir_node){.op = IR_FENCE, .type = ir_scalar(IR_VOID), .fence = fence});
}

void ir_barrier(ir_builder *b) {
    ir_emit(b, &(ir_node){.op = IR_BARRIER, .type = ir_scalar(IR_VOID)});
}

void ir_local_barrier(ir_builder *b) {
    ir_emit(b, &(ir_node){.op = IR_BARRIER, .type = ir_scalar(IR_VOID), .is_local_only = true});
}

ir_node *ir_ballot(ir_builder *b, ir_node *condition) {
    return ir_apply(b, IR_BALLOT, ir_scalar(IR_I64), condition);
}

ir_node *ir_shuffle(ir_builder *b, ir_node *value, ir_node *item) {
    return ir_emit(b,
                   &(ir_node){.op = IR_SHUFFLE, .type = value->type, .args = IR_LIST(value, item)});
}

ir_node *ir_var(ir_builder *b, ir_type type, const char *name) {
    return ir_emit(b, &(ir_node){.op = IR_VAR, .type = type, .name = name});
}

ir_node *ir_get(ir_builder *b, ir_node *var) {
    return ir_apply(b, IR_GET, var->type, var);
}

void ir_set(ir_builder *b, ir_node *var, ir_node *value) {
    ir_emit(b, &(ir_node){.op = IR_SET, .type = ir_scalar(IR_VOID), .args = IR_LIST(var, value)});
}

void ir_exit(ir_builder *b, const ir_node *scope_or_loop) {
    ir_emit(b, &(ir_node){.op = IR_EXIT, .type = ir_scalar(IR_VOID), .target = scope_or_loop});
}
