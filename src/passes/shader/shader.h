/* The passes that replace what GLSL or OpenCL C lacks, or what its drivers get wrong. */
#ifndef RUNNEL_PASSES_SHADER_H
#define RUNNEL_PASSES_SHADER_H

#include "ir/build.h"
#include "passes/passes.h"

typedef struct emulate_rules {
    bool lacks_fma;
    bool has_rough_division, has_rough_roots; /* of floats; they need refining */
    bool has_only_words;                      /* no 8-, 16- or 64-bit numbers */
    bool has_rough_halves;                    /* its conversion to half may round any way */
} emulate_rules;
/* Turns operations into calls of the library, which are then to be inlined. */
ir_function *pass_emulate(arena *memory, const ir_function *function, emulate_rules rules);
/* These two finish the work for a target with only words, whose accesses move nothing else. */
ir_function *pass_long_integers(arena *memory, const ir_function *function);
ir_function *pass_short_integers(arena *memory, const ir_function *function);

/* Turns GROUP_ANY into barriers and VOTE_LOCAL_BYTES of local memory. */
ir_function *pass_votes(arena *memory, const ir_function *function);
/* After that: avoids what one driver gets wrong in branches that follow a barrier. */
ir_function *pass_rejoin(arena *memory, const ir_function *function);
/* Gives accesses OpenCL C's address spaces, in place. Tells whether `constant` buffers stay so. */
bool pass_spaces(arena *memory, ir_function *function, const kernel_signature *signature);
/* Replaces fences by atomics on the launch's status word. */
ir_function *pass_fences(arena *memory, const ir_function *function);
/* For a compute shader: takes the lanes that fill up a driver's vectors out of loops. */
ir_function *pass_spare_lanes(arena *memory, const ir_function *function);
/* Sets the launch's status word if the driver has cut a loop short. */
ir_function *pass_loop_check(arena *memory, const ir_function *function);

kernel_footprint footprint_of(arena *memory, const kernel_signature *signature,
                              const ir_function *function);

/* Keeps the driver from simplifying arithmetic on floats with zero, or with `hides_results` any. */
ir_function *pass_opaque(arena *memory, const ir_function *function, bool hides_results);
/* An I32 that is zero, but not to a driver's compiler. */
ir_node *opaque_zero(ir_builder *b);
/* Avoids what one driver gets wrong in values that a whole warp shares. */
ir_function *pass_uniform_path(arena *memory, const ir_function *function);
/* Hides exchanges of two bytes from the same compiler. */
ir_function *pass_swaps(arena *memory, const ir_function *function);

typedef struct array_rules {
    const kernel_signature *signature;
    /* Buffers are arrays too, each the object with its parameter's number, and every array's
     * elements are 32 bits wide. */
    bool has_only_arrays;
    uint32_t buffer_count; /* with those: the storage blocks that a shader may have */
    bool checks_pointers;  /* with those: reports KERNEL_STRAY_POINTER */
    bool is_flat;          /* as in id_rules */
    bool is_disjoint;      /* no buffer that is written overlaps another */
    uint32_t push_bytes;   /* the room for push constants */
} array_rules;
/* Makes accesses to objects `is_indexed`, and reads the parameters and the launch from `block`,
 * which it lays out. The function has no lanes. */
ir_function *pass_arrays(arena *memory, const ir_function *function, const array_rules *rules,
                         kernel_block *block);
/* After that, with only arrays: orders accesses to one buffer through different bindings. */
ir_function *pass_aliases(arena *memory, const ir_function *function, const kernel_block *block,
                          bool is_disjoint);

#endif
