/* Lowers the typed tree to IR. A number, pointer or handle is a list of scalars; an array or struct
 * is always in memory. lower_kernel() and lower_function() are the entries; the rest is shared by
 * the lowering files. */
#ifndef RUNNEL_FRONT_LOWER_H
#define RUNNEL_FRONT_LOWER_H

#include "front/ast.h"

ir_function *lower_kernel(front_unit *unit, const function *f);
/* A struct is passed as a pointer to a private copy, and returned through a first parameter. */
ir_function *lower_function(front_unit *unit, function *f);
/* A stream kernel's body, which takes its values as a kernel does. */
void lower_for_entries(front_unit *unit, function *f);

enum {
    NO_COMPONENT = 0xff /* the fourth of a vector of three */
};

/* Where an object is: in IR variables, one for each component, or else in memory. */
typedef struct location {
    const type *type;
    ir_list vars;
    ir_node *pointer;
    ir_access access;
    /* In a gather or scatter: whether the index was in range. Otherwise stores are dropped. */
    ir_node *is_in_stream;
    bool holds_values; /* for the interpreter: `vars` are the values themselves */
    bool is_swizzled;
    uint8_t components[MAX_COMPONENTS]; /* if swizzled: those of the whole vector */
} location;

typedef struct lowering {
    front_unit *unit;
    arena *memory;
    ir_builder *b;
    const function *function;   /* null for a constant expression */
    location *variables;        /* by index; a null type until first used */
    ir_node **provided;         /* addresses, in the order of the function's list */
    ir_list *streams, instance; /* what stream.h says that stream parameters, by index, come with */
    struct interpreter *interpreter; /* if a call is being run on constants */
    location result;
    const stmt *last_statement; /* a return there needs no jump */
    const ir_node *return_target, *break_target, *continue_target;
    ir_list old_value, right_side; /* of the update under way */
} lowering;

typedef enum rounding {
    ROUND_DEFAULT,
    ROUND_NEAREST,
    ROUND_TO_ZERO,
    ROUND_UP,
    ROUND_DOWN,
} rounding;

/* lower_function.c */
lowering *lower_begin(front_unit *unit, const function *f);
/* Whether a kernel gets this value as a pointer into the argument block. */
bool lower_is_field(const variable *v);
ir_list lower_call(lowering *l, const expr *e);
location lower_struct_call(lowering *l, const expr *e);
/* Calls the built-in library for `count` results of one kind. */
ir_list lower_library_call(lowering *l, const char *name, ir_list args, ir_kind kind,
                           uint32_t count);
ir_node *lower_provided(lowering *l, const variable *v);
ir_list lower_join(lowering *l, const ir_list *lists, uint32_t count);

/* lower_statement.c */
void lower_statements(lowering *l, const stmt *first);
void lower_body(lowering *l);

/* A loop whose variable takes first, first + step and so on while it is below `end`, unsigned. */
typedef struct counted_loop {
    ir_node *loop, *counter, *index;
} counted_loop;
counted_loop lower_begin_count(lowering *l, ir_node *first, ir_node *end);
void lower_end_count(lowering *l, counted_loop count, ir_node *step);

/* lower_expression.c */
void lower_at(lowering *l, const token *at);
ir_list lower_value(lowering *l, const expr *e);
ir_node *lower_scalar(lowering *l, const expr *e);
void lower_discard(lowering *l, const expr *e);
/* Stores `e`, of any type, at `target`. */
void lower_into(lowering *l, const location *target, const expr *e);
ir_list lower_single(lowering *l, ir_node *x);
ir_node *lower_step(lowering *l, ir_node *pointer, ir_node *index, uint32_t size_bytes);
/* An integer expression as I64. */
ir_node *lower_index(lowering *l, const expr *e);

/* lower_location.c. A value that is not an object is given a temporary one. */
location lower_location(lowering *l, const expr *e);
location *lower_variable(lowering *l, const variable *v);
void lower_initialize(lowering *l, const variable *v);

/* lower_memory.c */
ir_kind lower_kind(const type *t);
uint32_t lower_count(const type *t); /* of scalars in a value; none in void */
location location_at(const type *t, ir_node *pointer, ir_space space);
/* What a pointer of this type points at. */
location location_pointed(const type *pointer_type, ir_node *pointer);
location location_in_slot(lowering *l, const type *t, const char *name);
location location_in_local_slot(lowering *l, const type *t, const char *name);
location location_in_vars(lowering *l, const type *t, const char *name);
location location_part(lowering *l, const location *whole, const type *t, uint32_t offset_bytes);
location location_element(lowering *l, const location *whole, const type *t, ir_node *index);
ir_list location_load(lowering *l, const location *from);
void location_store(lowering *l, const location *to, ir_list values);
/* A null `from` is zero. */
void location_copy(lowering *l, const location *to, const location *from);

/* constant.c */
lowering constant_begin(front_unit *unit);
/* The address that a pointer to the constant space, fresh from memory, stands for. */
ir_node *constant_decode_address(lowering *l, ir_node *stored);

/* constant_call.c */
ir_list constant_interpret_call(lowering *l, const expr *e);

/* lower_scalar.c: C's operations on one component. */
ir_node *scalar_convert(lowering *l, ir_node *x, scalar from, scalar to);
ir_node *scalar_convert_as(lowering *l, ir_node *x, scalar from, scalar to, rounding mode,
                           bool saturates);
/* The half nearest to a number, from the nearest float and whether that grew in magnitude. */
ir_node *scalar_half_from_rounded(lowering *l, ir_node *nearest, ir_node *is_inexact,
                                  ir_node *grew);
ir_node *scalar_unary(lowering *l, token_kind op, scalar s, ir_node *x);
/* A comparison gives a BOOL. */
ir_node *scalar_binary(lowering *l, token_kind op, scalar s, ir_node *x, ir_node *y);
/* A BOOL as 1 in a scalar of type `t`, and as -1 in a vector. */
ir_node *scalar_truth(lowering *l, ir_node *condition, const type *t);
ir_node *scalar_sign_bit(lowering *l, ir_node *x);
/* A float's bits as an integer; an integer as it is. */
ir_node *scalar_bits(lowering *l, ir_node *x);
/* The scalar in which arithmetic on `s` is done. */
scalar scalar_working(scalar s);

extern const char *const rounding_suffixes[ROUND_DOWN + 1];

#endif
