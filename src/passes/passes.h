/* The passes that all devices share; cpu/, gpu/ and shader/ have the rest. Each leaves its input
 * alone and returns a new function; with nothing to do, some return their input, or null where they
 * say so. docs/architecture.md shows how they fit together. */
#ifndef RUNNEL_PASSES_PASSES_H
#define RUNNEL_PASSES_PASSES_H

#include "ir/kernel.h"

enum {
    MAX_LANES = 64,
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
    uint32_t device_extras; /* see builtins/device.h */
    bool hoists_arguments;  /* reads the fields of by-value arguments once, at the start */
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

/* Keeps private and constant accesses inside their objects, after inlining. Null if all are. */
ir_function *pass_confine(arena *memory, const ir_function *function,
                          const kernel_signature *signature);

/* What is known of a launch, and how a device numbers its items. */
typedef struct id_rules {
    uint32_t rank;          /* 0: unknown */
    uint32_t local_size[3]; /* 0: unknown */
    uint32_t max_group_items, subgroup_items;
    int64_t max_id; /* of a global id, one less than a power of two; 0: unknown */
    bool has_no_offset, has_round_rows;
    bool has_groups; /* the device gives group and local ids; else it gives global ids */
    bool is_flat;    /* it gives only the linear local id, as axis 0 */
} id_rules;
/* Rewrites queries in terms of those that the device answers, with their ranges. */
ir_function *pass_ids(arena *memory, const ir_function *function, const id_rules *rules);

typedef enum unroll_aim {
    /* Only under `#pragma unroll`, and over a word's bytes. A GPU's own compiler would do that too,
     * but too late to keep a private array's elements in registers of their own types, or to find
     * dot products. */
    UNROLL_AS_ASKED,
    UNROLL_FOR_LANES,
    UNROLL_FOR_THREADS, /* also longer loops, and those with barriers */
} unroll_aim;
/* Unrolls one level of loops with a few fixed trips. Null if there is none. */
ir_function *pass_unroll(arena *memory, const ir_function *function, unroll_aim aim);
/* Copies what follows an `if` into both its arms, where that settles later ones. Null if nowhere.
 */
ir_function *pass_unswitch(arena *memory, const ir_function *function);
/* For a kernel whose items do not work together. Null unless it uses group and local ids only to
 * form global ones, as CUDA code does; it then no longer uses groups. */
ir_function *pass_ungroup(arena *memory, const ir_function *function, const uint32_t local_size[3]);
/* Rewrites `i = first; i += step` as `first + k`, so that k can be uniform when `first` is not. */
ir_function *pass_induction(arena *memory, const ir_function *function);
/* Puts addresses in one form, a sum of terms and a displacement; in 32 bits where that is exact.
 * `is_small` promises that every buffer and texture argument is under 2 GiB by a margin. */
ir_function *pass_address(arena *memory, const ir_function *function, bool is_small);

/* For code without lanes: steps offsets through loops, and moves constants out of indices. Needs
 * the promise of `is_small`. */
ir_function *pass_strength(arena *memory, const ir_function *function);

/* The id that differs between neighbouring lanes. */
typedef struct lane_id {
    ir_query what;
    uint32_t axis;
} lane_id;
/* Which loops to run in batches. */
typedef enum batch_aim {
    BATCH_WALKS,    /* those that all items run together, reading along memory */
    BATCH_OWN_ROWS, /* of those, only where each item walks along a row of its own */
    BATCH_STRIDES,  /* those that read buffers in steps that only the launch knows */
} batch_aim;
typedef struct batch_rules {
    lane_id lane;
    uint32_t trips;
    batch_aim aim;
} batch_rules;
/* Runs the trips of loops along memory in batches. Null if there is no such loop. */
ir_function *pass_batches(arena *memory, const ir_function *function, batch_rules rules);
/* Joins accesses to neighbouring fields into one access with several components. */
ir_function *pass_combine(arena *memory, ir_function *function, lane_id lane, bool is_disjoint,
                          bool makes_words);

/* Makes the control flow around barriers the same for the whole group. */
ir_function *pass_converge(arena *memory, const ir_function *function);

#endif
