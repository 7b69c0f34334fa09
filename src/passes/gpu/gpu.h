/* The passes that fit a kernel to a GPU's threads, on any API. */
#ifndef RUNNEL_PASSES_GPU_H
#define RUNNEL_PASSES_GPU_H

#include "passes/passes.h"
#include "passes/uniformity.h"

enum {
    GPU_ACCESS_BYTES = 16,
    GPU_MAX_LANES = 16,
};

/* How a GPU thread runs its items. */
typedef struct gpu_layout {
    const kernel_signature *signature;
    uint32_t rank;
    bool uses_groups;
    uint32_t local_size[3]; /* with groups; 0: unknown */
    bool is_whole, is_aligned, is_disjoint, has_no_offset, is_small, is_large, has_round_rows;
    bool has_only_words;     /* 64-bit arithmetic is emulated */
    uint32_t subgroup_items; /* 0 if there are none */
    uint32_t lanes;
    bool is_skewed; /* set by pass_gpu_threads(); see compiler_plan */
} gpu_layout;

/* The id that differs between a thread's items. */
static inline lane_id gpu_lane_id(const gpu_layout *layout) {
    return (lane_id){layout->uses_groups ? IR_LOCAL_ID : IR_GLOBAL_ID, 0};
}

/* The most items that a thread could take, and why no more. */
typedef struct gpu_limit {
    uint32_t lanes;
    const char *reason;
    const source_place *place; /* may be null */
} gpu_limit;
gpu_limit gpu_limit_lanes(arena *memory, const ir_function *function, const gpu_layout *layout);

/* Roughly the cycles that finished code takes for a warp's worth of items. */
double gpu_estimate_cycles(arena *memory, const ir_function *function, const gpu_layout *layout);
/* How values vary between neighbouring threads, after pass_gpu_threads(). */
uniformity gpu_thread_shapes(arena *memory, const ir_function *function, const gpu_layout *layout);
/* Whether a loop reads what neighbouring items may read too, so that larger blocks share more. */
bool gpu_items_share_loads(arena *memory, const ir_function *function);
/* Marks short loops in which all items load the same values for the target to unroll, in place, so
 * that many loads are under way at once. Says whether there were any. */
bool gpu_unroll_shared_loops(arena *memory, ir_function *function, const gpu_layout *layout);
/* Whether it loads texels at computed places, so that a row of items may cut across their rows. */
bool gpu_gathers_texels(arena *memory, const ir_function *function);

/* Whether it is a load of memory that nothing writes while the kernel runs. */
bool gpu_loads_unchanging(const ir_function *function, const ir_node *node, bool is_disjoint);
/* Moves such loads out of loops' tests. */
ir_function *pass_hoist(arena *memory, const ir_function *function, bool is_disjoint);
/* Where each item walks along a row of its own, loads the row in aligned blocks. Null if nowhere.
 */
ir_function *pass_rows(arena *memory, const ir_function *function, const gpu_layout *layout);

/* Maps the hardware's threads to work-items, several to a thread if the layout says so. */
ir_function *pass_gpu_threads(arena *memory, const ir_function *function, gpu_layout *layout);
/* Cuts values and accesses with lanes into scalar ones. */
ir_function *pass_scalars(arena *memory, const ir_function *function, const gpu_layout *layout);
/* Joins a thread's neighbouring accesses. Every access that comes out has one component, or two or
 * four of a word or more that are aligned as a whole. */
ir_function *pass_merge(arena *memory, const ir_function *function, const gpu_layout *layout);

typedef enum gpu_dots {
    GPU_DOTS_NONE,
    GPU_DOTS_OF_BYTES,
    GPU_DOTS_OF_SHORTS_TOO, /* two shorts times two bytes */
} gpu_dots;

typedef struct packed_rules {
    bool has_halves;
    bool picks_bytes; /* in one instruction; else they are shifted into place */
    /* It has no minimum of pairs of integers, but one of halves. Their bits have the same order,
     * from zero to below infinity. */
    bool orders_as_halves;
} packed_rules;

/* After that, these three use a GPU's instructions for several narrow values. Without dot products,
 * the first spells out those that the kernel has. */
ir_function *pass_dots(arena *memory, const ir_function *function, gpu_dots dots);
ir_function *pass_packed(arena *memory, const ir_function *function, packed_rules rules);
ir_function *pass_products(arena *memory, const ir_function *function, gpu_dots dots);
/* Avoids a fault of CUDA's compiler. Null if the function cannot meet it. */
ir_function *pass_signed_fields(arena *memory, const ir_function *function);

/* The largest power of two, up to GPU_ACCESS_BYTES, that divides `bytes`. */
static inline uint32_t gpu_widest_piece(uint64_t bytes) {
    return (uint32_t)((bytes | GPU_ACCESS_BYTES) & -(bytes | GPU_ACCESS_BYTES));
}

/* What an offset or a pointer is known to be a multiple of, likewise. */
static inline uint32_t gpu_offset_alignment(const ir_node *offset) {
    return gpu_widest_piece(offset->facts.trailing_zeros < 32 ? 1U << offset->facts.trailing_zeros
                                                              : 0);
}
uint32_t gpu_pointer_alignment(const ir_node *pointer, const gpu_layout *layout);

#endif
