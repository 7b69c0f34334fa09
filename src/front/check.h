/* The typing rules. Each function checks its operands, converts them and makes a node, or fails at
 * the token it is given. */
#ifndef RUNNEL_FRONT_CHECK_H
#define RUNNEL_FRONT_CHECK_H

#include "front/parser.h"

/* check.c: nodes and conversions. A node starts as constant and cheap if all its operands are. */
expr *expr_make(parser *p, expr_kind kind, const token *at, const type *t, expr *const *operands,
                uint32_t count);
#define EXPR(p, kind, at, t, ...)                                                                  \
    expr_make(p, kind, at, t, (expr *[]){__VA_ARGS__}, COUNT_OF(((expr *[]){__VA_ARGS__})))
/* Counts `operand` in the height of `e`. */
void expr_stand_above(parser *p, expr *e, const expr *operand);
/* Marks a node that reads memory, has an effect or is costly. */
expr *expr_must_run(expr *e);
expr *expr_constant(parser *p, const token *at, const type *t, uint64_t bits);
expr *expr_int(parser *p, const token *at, int32_t value);
bool expr_is_string(const expr *e);
bool check_is_null(parser *p, const expr *e);
/* An array becomes a pointer. */
expr *check_value(parser *p, expr *e);
bool check_converts(parser *p, const expr *value, const type *to);
/* What to add to a message about a conversion that is refused. */
const char *check_conversion_hint(const type *from, const type *to);
/* As by assignment. */
expr *check_convert(parser *p, expr *e, const type *to);
expr *check_cast(parser *p, const token *at, expr *e, const type *to);
expr *check_condition(parser *p, expr *e);
expr *check_promoted_integer(parser *p, expr *e);
scalar scalar_promoted(scalar s);
scalar scalar_common(scalar a, scalar b);
expr *check_vector(parser *p, const token *at, const type *t, expr_list parts, bool may_be_short);

/* check_access.c: objects and their parts. */
expr *check_variable(parser *p, const token *at, variable *v);
expr *check_compound_literal(parser *p, variable *v);
expr *check_dereference(parser *p, const token *at, expr *pointer);
expr *check_address(parser *p, const token *at, expr *e);
expr *check_decay(parser *p, expr *array);
expr *check_index(parser *p, const token *at, expr *base, expr *index);
const member *check_find_member(parser *p, const type *t, const token *name);
expr *check_member(parser *p, expr *base, const token *name);
void check_assignable(parser *p, const token *at, const expr *target);

/* check_operator.c */
expr *check_unary(parser *p, const token *op, expr *operand);
expr *check_binary(parser *p, const token *at, token_kind op, expr *left, expr *right);
expr *check_conditional(parser *p, const token *at, expr *condition, expr *first, expr *second);
expr *check_comma(parser *p, const token *at, expr *left, expr *right);
expr *check_assign(parser *p, const token *at, expr *target, expr *value);
expr *check_update(parser *p, const token *at, token_kind op, expr *target, expr *value);
expr *check_increment(parser *p, const token *op, expr *target, bool gives_old_value);
/* What comparing values of this type gives. */
const type *check_truth_type(const type *operand);

/* check_call.c. How well an argument suits a parameter, best first. */
typedef enum fit {
    FIT_EXACT,
    FIT_QUALIFIED, /* a pointer or reference gains const */
    FIT_PROMOTED,
    FIT_CONVERTED,
    FIT_SPREAD,
    FIT_NONE,
} fit;

/* Parameters that have defaults may be left without arguments. */
fit check_worst_fit(parser *p, const function *f, expr_list arguments);
/* Tells whether `a` fits no argument worse than `b` does, and one better. */
bool check_is_better(parser *p, const function *a, const function *b, expr_list arguments);
bool check_fits_alike(parser *p, const function *a, const function *b, expr_list arguments);
/* `f` is the first overload. */
expr *check_call(parser *p, const token *name, function *f, expr_list arguments);
expr *check_converted_call(parser *p, const token *name, function *f, expr_list arguments);
void check_argument_count(parser *p, const token *name, uint32_t count, uint32_t least,
                          uint32_t most);
expr *check_argument(parser *p, const token *name, uint32_t index, expr *value, const type *to);

#endif
