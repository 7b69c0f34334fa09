/* The passes that turn a stream kernel's entry into a fragment shader; see ir/fragment.h. They
 * stand where a compute shader's are mapped to threads, and the shaders' own passes follow. */
#ifndef RUNNEL_PASSES_FRAGMENT_H
#define RUNNEL_PASSES_FRAGMENT_H

#include "ir/fragment.h"
#include "passes/passes.h"

typedef struct fragment_rules {
    const kernel_signature *signature;
    uint32_t rank;
    uint32_t target_count, texture_count; /* that a shader may have */
    bool has_storage;
    bool has_round_rows; /* as in compiler_variant */
} fragment_rules;

/* Sets the status word if a subnormal may have been flushed. */
ir_function *pass_subnormals(arena *memory, const ir_function *function);

/* Whether it may set the status word. */
bool fragment_has_status(const ir_function *function);

/* Chooses the lanes and planes of each output. Fails if the kernel is past the device's limits. */
void fragment_lay_out(arena *memory, const ir_function *function, const fragment_rules *rules,
                      fragment_layout *layout);

/* Runs a fragment's items, and hands their records to the render targets. The records are private
 * slots, to be promoted. */
ir_function *pass_fragments(arena *memory, const ir_function *function, const fragment_rules *rules,
                            const fragment_layout *layout);

/* Makes a load at a known place in its texel take that whole texel, which its neighbours then
 * share. It needs pass_address(), and buffers that are aligned. */
ir_function *pass_texels(arena *memory, const ir_function *function);

#endif
