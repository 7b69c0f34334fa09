/* How passes work: each walks a function and builds a new one, copying the nodes that it has no
 * interest in. Copying goes through the builder, so every pass also folds constants, shares equal
 * values, drops branches that cannot run and turns cheap ones into selects.
 *
 * A pass puts a `rewriter` first in its own state, and casts back to that in its hooks. */
#ifndef RUNNEL_PASSES_REWRITE_H
#define RUNNEL_PASSES_REWRITE_H

#include "ir/build.h"

typedef struct rewriter rewriter;

struct rewriter {
    ir_builder b;
    ir_node **map; /* the new value of each old one, by id */

    /* All hooks are optional. */
    /* Builds and binds what replaces `old`, or returns false to have it copied. */
    bool (*visit)(rewriter *r, ir_node *old);
    /* Gives the new value of `old`, for passes that build values where they are used. */
    ir_node *(*find)(rewriter *r, ir_node *old);
    /* The lanes of a new parameter or result, for the pass that adds lanes. */
    uint32_t (*lanes_of)(rewriter *r, const ir_node *old);
};

/* Starts a function with the same name and parameters. */
void rewrite_begin(rewriter *r, arena *memory, const ir_function *old);
/* Ends it with the old function's results, and sweeps it. */
ir_function *rewrite_end(rewriter *r, const ir_function *old);
/* rewrite_begin(), the whole body, rewrite_end(). */
ir_function *rewrite_function(rewriter *r, arena *memory, const ir_function *old);

ir_node *rewrite_value(rewriter *r, ir_node *old);
ir_list rewrite_values(rewriter *r, ir_list old);
/* As rewrite_values(), for values that flow into the old parameters or results `targets`. */
ir_list rewrite_values_into(rewriter *r, ir_list old, ir_list targets);
void rewrite_bind(rewriter *r, const ir_node *old, ir_node *value);
void rewrite_bind_all(rewriter *r, ir_list old, ir_list values);

void rewrite_node(rewriter *r, ir_node *old);
/* Rewrites the nodes of `old` into the open block. */
void rewrite_block(rewriter *r, const ir_block *old);
/* Copies a node; those nested in it are still visited. */
void rewrite_copy(rewriter *r, ir_node *old);
/* Copies a node without blocks, with other operands. Binds and returns the copy. */
ir_node *rewrite_copy_with(rewriter *r, const ir_node *old, ir_list args);

/* Binds a loop's parameters to new ones, which get their facts. */
void rewrite_bind_params(rewriter *r, const ir_node *loop, ir_list params);

void rewrite_bind_param(rewriter *r, const ir_node *loop, uint32_t index, ir_node *param);

/* Whether a loop's parameter has its first value on every trip. */
bool rewrite_is_invariant(const ir_node *loop, uint32_t param);

#endif
