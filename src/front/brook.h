/* Brook's dialect, for `.br` files: kernels among host code, with the habits of a shading language.
 * The parser calls these only where `symbols.is_brook`. */
#ifndef RUNNEL_FRONT_BROOK_H
#define RUNNEL_FRONT_BROOK_H

#include "front/check.h"

/* brook_source.c */
void brook_parse_source(parser *p, token *tokens);

/* brook_expression.c. Those that give an expression give null where Brook adds nothing. */
bool brook_is_constructor(const parser *p, const token *t);
expr *brook_parse_constructor(parser *p);
bool brook_is_builtin(parser *p, const token *name);
/* For a name that the program does not declare. */
expr *brook_parse_call(parser *p, const token *name);
/* A vector converts to a shorter one, to a scalar, and to other components. */
bool brook_converts(const type *from, const type *to);
/* Brings two operands to one vector type, if either is a vector. */
void brook_balance(parser *p, expr **left, expr **right);
/* A vector's comparison is 1 where it holds, not -1; any component but 0 is true. */
expr *brook_truth(parser *p, expr *comparison);
expr *brook_mask(parser *p, expr *condition);
/* `%` on floats. */
expr *brook_remainder(parser *p, const token *at, expr *left, expr *right);

#endif
