/* Between the files that put the passes in order. */
#ifndef RUNNEL_COMPILER_PIPELINE_H
#define RUNNEL_COMPILER_PIPELINE_H

#include "compiler/unit.h"
#include "passes/passes.h"

typedef struct pipeline {
    inline_rules rules; /* first, for body_of() */
    compiler_unit *unit;
    arena *memory;
    emitter *out;
    const compiler_variant *variant;
    const kernel_signature *signature;
    const dialect *language;
    kernel_survey survey;
} pipeline;

static inline ir_function *checked(arena *memory, ir_function *function, const char *stage) {
#ifdef RUNNEL_VALIDATE_IR
    if (function)
        ir_validate(memory, function, stage);
#else
    (void)memory;
    (void)stage;
#endif
    return function;
}

/* RUN(pass, memory, function, ...) */
#define RUN(pass, memory, ...) checked(memory, pass_##pass(memory, __VA_ARGS__), #pass)

/* Each repeats its passes while they find work. */
ir_function *pipeline_promote(arena *memory, ir_function *function);
ir_function *pipeline_unroll(arena *memory, ir_function *function, unroll_aim aim);

/* The kernel without groups, which `p` then describes; or null. */
ir_function *pipeline_ungroup(pipeline *p, ir_function *function);

id_rules pipeline_id_rules(const pipeline *p);
uint64_t pipeline_item_cost(const ir_block *block);

/* These two add to the unit's notes, if it keeps any. `function` is about to be widened; on a GPU,
 * `threads` is the result. */
void explain_lanes(const pipeline *p, uint32_t lanes, const char *reason,
                   const source_place *place);
void explain_accesses(const pipeline *p, const ir_function *function, lane_id lane,
                      const ir_function *threads, uint32_t lanes);

/* Each takes an inlined kernel to what the printer needs, and fills in the plan. */
ir_function *pipeline_for_cpu(const pipeline *whole, ir_function *function, compiler_plan *plan);
ir_function *pipeline_for_gpu(const pipeline *p, ir_function *function, compiler_plan *plan);

#endif
