/* The passes, in the order in which they run. Each leaves its input alone and returns a new
 * function; with nothing to do, some return their input, or null where they say so.
 * docs/architecture.md shows how they fit together. */
#ifndef RUNNEL_PASSES_PASSES_H
#define RUNNEL_PASSES_PASSES_H

#include "ir/build.h"
#include "ir/kernel.h"

enum {
    MAX_LANES = 64,
    GPU_ACCESS_BYTES = 16,
    VOTE_LOCAL_BYTES = 4
};

/* Removes what has no effect and no use, in place. */
void pass_sweep(arena *memory, ir_function *function);
/* Only what every pass does: see rewrite.h. */
ir_function *pass_fold(arena *memory, const ir_function *function);

/* Replaces scopes and exits with flags, leaving `if`, `loop` and `break_if`. */
ir_function *pass_restructure(arena *memory, const ir_function *function);
/* Turns private slots that are only accessed at fixed offsets into variables. Null if none is. */
ir_function *pass_promote(arena *memory, const ir_function *function);
/* Turns variables into single-assignment values. */
ir_function *pass_ssa(arena *memory, const ir_function *function);
/* Forms multiply-adds where the source allows. */
ir_function *pass_fuse(arena *memory, const ir_function *function);

typedef struct inline_rules inline_rules;
struct inline_rules {
    /* The body to put in place of a call, or null to keep the call. One that `is_bulky` would only
     * grow the code. */
    const ir_function *(*body_of)(const inline_rules *rules, const ir_node *call, bool is_bulky);
    bool has_fma;
    bool hoists_arguments; /* reads the fields of by-value arguments once, at the start */
    const kernel_signature *signature; /* null for a function that is not a kernel */
    /* For each kernel parameter, null or the first word of the bytes that it is or points at. */
    const uint32_t *const *known_words;
    uint32_t round_values; /* as in compiler_variant */
};
/* Inlines calls, and settles what a multiply-add is. */
ir_function *pass_inline(arena *memory, const ir_function *function, const inline_rules *rules);

/* Gives generic accesses their address spaces, after inlining. Null if there are none. */
ir_function *pass_generic(arena *memory, const ir_function *function,
                          const kernel_signature *signature);

/* What is known of a launch, and how a device numbers its items. */
typedef struct id_rules {
    uint32_t rank;          /* 0: unknown */
    uint32_t local_size[3]; /* 0: unknown */
    uint32_t max_group_items, subgroup_items;
    int64_t max_id; /* of a global id, one less than a power of two; 0: unknown */
    bool has_no_offset;
    bool has_groups; /* the device gives group and local ids; else it gives global ids */
    bool is_flat;    /* it gives only the linear local id, as axis 0 */
} id_rules;
/* Rewrites queries in terms of those that the device answers, with their ranges. */
ir_function *pass_ids(arena *memory, const ir_function *function, const id_rules *rules);

/* Unrolls one level of loops with a few fixed trips. Null if there is none. */
ir_function *pass_unroll(arena *memory, const ir_function *function);
/* Rewrites `i = first; i += step` as `first + k`, so that k can be uniform when `first` is not. */
ir_function *pass_induction(arena *memory, const ir_function *function);
/* Puts addresses in one form, a sum of terms and a displacement; in 32 bits where that is exact.
 * `is_small` promises that every buffer and texture argument is under 2 GiB by a margin. */
ir_function *pass_address(arena *memory, const ir_function *function, bool is_small);

/* For a GPU's own compiler: steps offsets through loops, and moves constants out of indices. Needs
 * the promise of `is_small`. */
ir_function *pass_strength(arena *memory, const ir_function *function);

/* The id that differs between neighbouring lanes. */
typedef struct lane_id {
    ir_query what;
    uint32_t axis;
} lane_id;
/* Unrolls loops along a row for each item, for pass_combine(). Null if there is none. */
ir_function *pass_walks(arena *memory, const ir_function *function, lane_id lane);
/* Joins accesses to neighbouring fields into one access with several components. */
ir_function *pass_combine(arena *memory, ir_function *function, lane_id lane, bool is_disjoint);

/* Makes the control flow around barriers the same for the whole group. */
ir_function *pass_converge(arena *memory, const ir_function *function);
/* Cuts a converged function at its barriers into ITEMS blocks, and keeps what crosses them in
 * slots. What is left around the blocks runs once for the group. */
ir_function *pass_split(arena *memory, const ir_function *function);

/* How a CPU thread runs the items of a launch. */
typedef struct cpu_layout {
    id_rules ids;
    lane_id lane; /* a local id if it runs groups, else a global id */
    uint32_t register_bytes, register_count;
    bool has_cheap_masks;
    bool
        has_strips; /* all rows are run for a short stretch before the next, as a transpose needs */
    uint32_t lanes; /* of the code that is right for any items */
    uint32_t max_lanes; /* of the code for the common case */
} cpu_layout;
/* For a kernel without groups: sets the axis along which most accesses are contiguous, and strips.
 */
void cpu_choose_order(arena *memory, const ir_function *function, cpu_layout *layout);
/* Gives each private slot a copy for every item that can need one at the same time. */
ir_function *pass_spread(arena *memory, const ir_function *function, const cpu_layout *layout);
/* Turns ITEMS blocks into loops over widened code, and sets the most lanes that any of it has. */
ir_function *pass_cpu_loops(arena *memory, const ir_function *function, const cpu_layout *layout,
                            uint32_t *most_lanes);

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

/* Does arithmetic on lanes in the narrowest integers that give the same result. */
ir_function *pass_narrow(arena *memory, const ir_function *function, uint32_t register_bytes);

/* Cuts values with lanes into whole registers. */
ir_function *pass_registers(arena *memory, const ir_function *function, uint32_t register_bytes);
/* Keeps a thread's atomic additions in a private table until it ends. Needs disjoint arguments. */
ir_function *pass_defer(arena *memory, ir_function *function);
/* Cuts values with lanes into scalars, and their accesses into 16-byte ones. */
ir_function *pass_scalars(arena *memory, const ir_function *function, bool is_aligned);

typedef struct emulate_rules {
    bool lacks_fma;
    bool has_rough_floats; /* its division and sqrt of floats need refining */
    bool has_only_words;   /* no 8-, 16- or 64-bit numbers */
} emulate_rules;
/* Turns operations into calls of the library, which are then to be inlined. */
ir_function *pass_emulate(arena *memory, const ir_function *function, emulate_rules rules);
/* These two finish the work for a target with only words, whose accesses move nothing else. */
ir_function *pass_long_integers(arena *memory, const ir_function *function);
ir_function *pass_short_integers(arena *memory, const ir_function *function);

/* Turns GROUP_ANY into barriers and VOTE_LOCAL_BYTES of local memory. */
ir_function *pass_votes(arena *memory, const ir_function *function);
/* Gives accesses OpenCL C's address spaces, in place. Tells whether `constant` buffers stay so. */
bool pass_spaces(arena *memory, ir_function *function, const kernel_signature *signature);
/* Sets the launch's status word if the driver has cut a loop short. */
ir_function *pass_loop_check(arena *memory, const ir_function *function);

/* Moves loads of constant memory out of loops' tests. */
ir_function *pass_hoist(arena *memory, const ir_function *function);

kernel_footprint footprint_of(arena *memory, const kernel_signature *signature,
                              const ir_function *function);

/* Keeps the driver from simplifying arithmetic on floats with zero, or with `hides_results` any. */
ir_function *pass_opaque(arena *memory, const ir_function *function, bool hides_results);
/* An I32 that is zero, but not to a driver's compiler. */
ir_node *opaque_zero(ir_builder *b);
/* Hides the counts of uniform shifts by whole bytes. */
ir_function *pass_byte_shifts(arena *memory, const ir_function *function);

typedef struct array_rules {
    const kernel_signature *signature;
    /* Buffers are arrays too, each the object with its parameter's number, and every array's
     * elements are 32 bits wide. */
    bool has_only_arrays;
    uint32_t buffer_count; /* with those: the storage blocks that a shader may have */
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
