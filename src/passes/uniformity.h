/* The uniformity analysis: how each value differs between the items that run together. */
#ifndef RUNNEL_PASSES_UNIFORMITY_H
#define RUNNEL_PASSES_UNIFORMITY_H

#include "passes/passes.h"

typedef enum shape_kind {
    SHAPE_UNIFORM, /* the same in all */
    SHAPE_LINEAR,  /* lane i has lane 0's value plus i strides, wrapping */
    SHAPE_VARYING,
} shape_kind;

/* What must be tested before a value can be taken as linear, apart from its operands' tests. */
typedef enum shape_test {
    TEST_NONE,
    TEST_NO_WRAP,  /* an extension: the operand does not wrap between the first lane and the last */
    TEST_ENDS,     /* a monotonic function of a linear operand: both end lanes are on one piece */
    TEST_NO_MATCH, /* EQ or NE: the operands are equal in no lane */
    TEST_PICK,     /* a select: the condition picks the linear arm */
} shape_test;

typedef struct shape {
    shape_kind kind;
    shape_test test;
    int64_t stride;  /* 0 if uniform; a linear value with stride 0 is uniform when its tests pass */
    bool is_guarded; /* linear only where its tests and its operands' pass */
    uint32_t depth;  /* of the guarded operations that lead to it */
    bool is_late;    /* cannot be computed before the block, from ids and outer values alone */
    bool is_on_edge; /* a condition that compares a linear value */
    bool is_assumed; /* its own test is made before the block, and taken as passed within it */
} shape;

typedef struct uniformity {
    /* Either the items of a whole group, where nothing is linear, or lanes along one id. */
    bool is_group_wide;
    lane_id lane;
    bool assumes_early_tests;
    shape *shapes; /* by id; all uniform at first */
    bool changed;
} uniformity;

void uniformity_begin(uniformity *u, arena *memory, const ir_function *function);
/* Analyses a block whose outer values are uniform. Earlier results for it are replaced. */
void uniformity_analyse(uniformity *u, const ir_block *block);

shape uniformity_shape(const uniformity *u, const ir_node *value);
bool uniformity_is_uniform(const uniformity *u, const ir_node *value);
/* An `if`, a loop or a `break_if` that items may take differently. */
bool uniformity_diverges(const uniformity *u, const ir_node *node);
/* Whether its range proves that a linear value with a testable stride does not wrap. */
bool uniformity_cannot_wrap(const ir_node *value, bool is_signed);
/* Whether neighbouring items' accesses lie close enough together to be one. */
bool uniformity_is_dense(const uniformity *u, const ir_node *access);
/* Whether an access, or a gather, moves along with a uniform counter of the loop. */
bool uniformity_walks(const uniformity *u, const ir_node *loop, bool needs_gather);
/* The stride of an access's address; VARYING if it has none. */
shape uniformity_of_address(const uniformity *u, const ir_node *access);

#endif
