/* The passes that fit a kernel to a GPU's threads, on any API. */
#ifndef RUNNEL_PASSES_GPU_H
#define RUNNEL_PASSES_GPU_H

#include "passes/passes.h"

enum {
    GPU_ACCESS_BYTES = 16
};

/* For a GPU's own compiler: steps offsets through loops, and moves constants out of indices. Needs
 * the promise of `is_small`. */
ir_function *pass_strength(arena *memory, const ir_function *function);

/* How a GPU thread runs its items. */
typedef struct gpu_layout {
    uint32_t rank;
    bool uses_groups;
    bool is_whole, is_aligned, has_no_offset, is_small, is_large;
    uint32_t subgroup_items; /* 0 if there are none */
    uint32_t lanes;
    int32_t anchor_param;
    uint32_t anchor_bytes;
} gpu_layout;
/* Sets the lanes and the anchor: one lane unless more make the accesses wider. */
void gpu_choose_lanes(arena *memory, const ir_function *function, gpu_layout *layout);
/* Whether widening gave what gpu_choose_lanes() hoped for, and pass_scalars() needs. */
bool gpu_accesses_are_wide(const ir_function *widened, const gpu_layout *layout);
/* Whether a loop reads what neighbouring items may read too, so that larger blocks share more. */
bool gpu_items_share_loads(arena *memory, const ir_function *function);
/* The largest power of two, up to GPU_ACCESS_BYTES, that divides `bytes`. */
uint32_t gpu_widest_piece(uint64_t bytes);
/* What an access's pointer and offset together are a multiple of, likewise. */
uint32_t gpu_base_alignment(const ir_node *access, bool is_aligned);
/* Maps the hardware's threads to work-items, several to a thread if the layout says so. */
ir_function *pass_gpu_threads(arena *memory, const ir_function *function, const gpu_layout *layout);

/* Cuts values with lanes into scalars, and their accesses into 16-byte ones. */
ir_function *pass_scalars(arena *memory, const ir_function *function, bool is_aligned);

#endif
