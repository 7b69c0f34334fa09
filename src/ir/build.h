/* Builds a function in program order. Pure nodes are folded and shared as they are made, so a
 * call may return an older node or a constant. */
#ifndef RUNNEL_IR_BUILD_H
#define RUNNEL_IR_BUILD_H

#include "ir/ir.h"

typedef struct ir_shared ir_shared;

typedef struct ir_builder {
    arena *memory;
    ir_function *function;
    const source_place *place; /* given to new nodes; must outlive them */
    bool may_contract;         /* given to new float arithmetic */
    VEC(ir_block *) open;      /* the blocks under construction, outermost first */
    uint32_t expected_nodes;   /* a hint */
    ir_shared *shared;
} ir_builder;

#define IR_LIST(...) ((ir_list){(ir_node *[]){__VA_ARGS__}, COUNT_OF(((ir_node *[]){__VA_ARGS__}))})
#define IR_NONE ((ir_list){NULL, 0})

/* A list of `count` null nodes. Functions that take a list copy it. */
ir_list ir_list_new(arena *memory, uint32_t count);

ir_builder ir_begin_function(arena *memory, const char *name);
ir_node *ir_add_param(ir_builder *b, ir_kind kind, const char *name);
ir_function *ir_end_function(ir_builder *b, ir_list results);

/* Suggests the user's name for a value; the first suggestion stays. */
void ir_name(ir_node *value, const char *name);

ir_node *ir_const(ir_builder *b, ir_type type, uint64_t bits);
ir_node *ir_int(ir_builder *b, ir_kind kind, int64_t value); /* also BOOL and PTR */
ir_node *ir_float(ir_builder *b, ir_kind kind, double value);
ir_node *ir_unary(ir_builder *b, ir_op op, ir_node *x);
ir_node *ir_binary(ir_builder *b, ir_op op, ir_node *x, ir_node *y); /* also compares, PTR_ADD */
ir_node *ir_ternary(ir_builder *b, ir_op op, ir_node *x, ir_node *y, ir_node *z); /* also SELECT */
ir_node *ir_convert(ir_builder *b, ir_op op, ir_kind to, ir_node *x);
/* Extends, truncates or leaves an integer. */
ir_node *ir_resize(ir_builder *b, ir_kind to, ir_node *x, bool is_signed);
ir_node *ir_ask(ir_builder *b, ir_query what, uint32_t axis);
/* A callee that the dialect's prelude or the built-in library has. */
ir_function *ir_builtin(ir_builder *b, const char *name);
ir_list ir_call(ir_builder *b, ir_function *callee, ir_list args, const ir_kind *results,
                uint32_t result_count);

/* A slot belongs to the whole function wherever it is made, and starts with unspecified bytes. */
ir_node *ir_slot(ir_builder *b, ir_object object, const char *name);
ir_node *ir_data_address(ir_builder *b, const ir_data *data);
ir_list ir_load(ir_builder *b, ir_access access, ir_node *pointer, ir_kind kind, uint32_t count);
void ir_store(ir_builder *b, ir_access access, ir_node *pointer, ir_list values);
/* Gives the old value. A load's `value` only gives the kind; `expected` may be null. */
ir_node *ir_atomic_access(ir_builder *b, ir_access access, ir_node *pointer, ir_node *value,
                          ir_node *expected);
void ir_add_fence(ir_builder *b, ir_fence fence);
void ir_barrier(ir_builder *b);
void ir_local_barrier(ir_builder *b);
ir_node *ir_ballot(ir_builder *b, ir_node *condition);
ir_node *ir_shuffle(ir_builder *b, ir_node *value, ir_node *item);

/* Like a slot, a variable belongs to the whole function. */
ir_node *ir_var(ir_builder *b, ir_type type, const char *name);
ir_node *ir_get(ir_builder *b, ir_node *var);
void ir_set(ir_builder *b, ir_node *var, ir_node *value);

/* ir_else() may be left out when there are no results. ir_end_if() returns the results. */
ir_node *ir_begin_if(ir_builder *b, ir_node *condition);
void ir_else(ir_builder *b, ir_list then_yields);
ir_list ir_end_if(ir_builder *b, ir_list else_yields);

/* A loop repeats until it is left. Its parameters are `loop->blocks->params`. */
ir_node *ir_begin_loop(ir_builder *b, ir_list first_values);
void ir_break_if(ir_builder *b, ir_node *condition, ir_list results);
ir_list ir_end_loop(ir_builder *b, ir_list next_values);

/* A function with jumps passes values out of its blocks through variables only. Nodes after an
 * exit in the same block never run. */
ir_node *ir_begin_scope(ir_builder *b);
void ir_end_scope(ir_builder *b);
void ir_exit(ir_builder *b, const ir_node *scope_or_loop);

/* For passes. */

/* Makes a node like `model`, whose op, type, args, payload and, for a load or call, result types
 * count. Not for parameters or nodes with blocks. Scalars among vector operands are splatted. */
ir_node *ir_emit(ir_builder *b, const ir_node *model);
ir_node *ir_access_node(ir_builder *b, ir_op op, ir_access access, ir_list args, ir_type type,
                        uint32_t count);
/* A pure node with one operand and no payload. */
ir_node *ir_apply(ir_builder *b, ir_op op, ir_type type, ir_node *x);
/* Copies `picks`, one for each lane of `x`. */
ir_node *ir_permute(ir_builder *b, ir_node *x, ir_node *y, const uint8_t *picks);
ir_node *ir_binary_const(ir_builder *b, ir_op op, ir_node *x, int64_t value);
ir_node *ir_splat(ir_builder *b, ir_node *x, uint32_t lanes);
ir_node *ir_ramp(ir_builder *b, ir_type type, int64_t start, int64_t step);
ir_node *ir_begin_items(ir_builder *b);
void ir_end_items(ir_builder *b);

/* Whether a value made earlier can be used here. */
bool ir_is_visible(const ir_builder *b, const ir_node *value);

#endif
