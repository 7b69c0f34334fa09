/* The compiler as the runtime and the command see it: source in, device source text out. It needs
 * no device. Calls on one unit may come from several threads. */
#ifndef RUNNEL_COMPILER_COMPILER_H
#define RUNNEL_COMPILER_COMPILER_H

#include "builtins/device.h"
#include "builtins/texture_format.h"
#include "front/front.h"
#include "ir/fragment.h"

typedef struct compiler_unit compiler_unit;

typedef enum compiler_target {
    /* C with vector types, for gcc or clang with compiler_target_flags(). The entry is a
     * compiler_cpu_entry. */
    COMPILER_C_GENERIC,     /* 128-bit vectors, on any CPU */
    COMPILER_C_AVX2,        /* x86-64-v3 */
    COMPILER_C_AVX512,      /* x86-64-v4 */
    COMPILER_C_AVX512_VBMI, /* with VBMI and VPOPCNTDQ too */
    /* CUDA C that needs no header. The entry takes the kernel's parameters, each as its field in
     * the argument block, and then the kernel_launch by value. */
    COMPILER_CUDA,
    /* A compute shader for Vulkan 1.2. Its opening comment describes its bindings. */
    COMPILER_GLSL,
    /* The same for OpenGL ES 3.1. Its devices lack at least COMPILER_ES_LACKS. */
    COMPILER_GLSL_ES,
    /* OpenCL C 1.2. Its opening comment describes its arguments. */
    COMPILER_OPENCL,
    /* A stream kernel as a fragment shader for OpenGL ES 3.0, on a device like GLSL ES's. */
    COMPILER_FRAGMENT,
} compiler_target;

/* Runs the box from launch->begin to launch->end. `scratch` is the calling thread's own, aligned
 * to 64 bytes: compiler_plan.scratch_bytes, then the launch's dynamic local memory. `arguments` is
 * aligned to 128 bytes. */
typedef void compiler_cpu_entry(const unsigned char *arguments, const kernel_launch *launch,
                                unsigned char *scratch);

enum {
    COMPILER_MAX_GROUP_ITEMS = 1024,
    COMPILER_SUBGROUP_ITEMS = 32,
    COMPILER_SMALL_ITEMS = 1 << 30,
    COMPILER_LARGE_ITEMS = 1 << 20,
    COMPILER_SMALL_BYTES = 0x7f000000,
    COMPILER_KNOWN_WORDS = 16,
};

/* What a kernel needs, whatever the device. */
typedef struct compiler_traits {
    /* It can tell which group an item is in: it has barriers, local memory or subgroups, or asks
     * for local or group ids. Otherwise a back end may run its items in any arrangement. */
    bool uses_groups;
    bool uses_printf;
    uint32_t rank;        /* the axes that it asks about, and at least one */
    uint32_t local_bytes; /* declared in the source, without `local` pointer arguments */
    /* What keeps it from being a fragment shader, such as "atomics", and where; or null. */
    const char *compute_need;
    source_place compute_place;
} compiler_traits;

enum compiler_lack {
    COMPILER_LACKS_DOUBLE = 1 << 0,
    COMPILER_LACKS_ATOMICS_64 = 1 << 1,
    COMPILER_LACKS_LOCAL_ATOMICS_64 = 1 << 2,
    COMPILER_LACKS_SUBGROUPS = 1 << 3,
    COMPILER_LACKS_FMA = 1 << 4,                /* the target's own may round twice */
    COMPILER_LACKS_LONG_LOOPS = 1 << 5,         /* see pass_loop_check() */
    COMPILER_LACKS_EXACT_ZEROS = 1 << 6,        /* see pass_opaque() */
    COMPILER_LACKS_SOUND_UNIFORM_PATH = 1 << 7, /* see pass_uniform_path() */
    COMPILER_LACKS_FLOAT_ATOMICS = 1 << 20,     /* these two are then made of exchanges */
    COMPILER_LACKS_DOUBLE_ATOMICS = 1 << 21,
    COMPILER_LACKS_ADDRESSES = 1 << 8,            /* a kernel reaches only its arguments' buffers */
    COMPILER_LACKS_PRECISE = 1 << 9,              /* see pass_opaque() */
    COMPILER_LACKS_IEEE_FLOATS = 1 << 10,         /* see RN_FEATURE_IEEE_FLOATS */
    COMPILER_LACKS_SUBNORMALS = 1 << 24,          /* but its division and sqrt may be exact */
    COMPILER_LACKS_COMPUTE = 1 << 11,             /* it runs only COMPILER_FRAGMENT */
    COMPILER_LACKS_FRAGMENT_SUBNORMALS = 1 << 22, /* see pass_subnormals() */
    COMPILER_LACKS_FRAGMENT_STORAGE = 1 << 23,    /* buffers that a fragment shader can write */
    COMPILER_LACKS_DOTS = 1 << 12,                /* of packed bytes */
    COMPILER_LACKS_FENCES = 1 << 27,              /* see pass_fences() */
    COMPILER_LACKS_FAST_PAIRS = 1 << 13,          /* of 16-bit integers in a word */
    COMPILER_ES_LACKS = COMPILER_LACKS_DOUBLE | COMPILER_LACKS_ATOMICS_64 |
                        COMPILER_LACKS_SUBGROUPS | COMPILER_LACKS_ADDRESSES,
};

/* How a device differs from others with its target. */
typedef struct compiler_abilities {
    uint32_t lacks;
    uint32_t subgroup_items; /* 0: COMPILER_SUBGROUP_ITEMS */
    uint32_t buffer_count;   /* GLSL ES: a shader's storage blocks; 0: 16 */
    uint32_t extras;         /* device_extra bits */
    /* A fragment shader's render targets and textures; 0: what OpenGL ES 3.0 promises. */
    uint16_t target_count, texture_count;
} compiler_abilities;

/* Promises about a launch that code may rely on. All zero is the generic variant, which is right
 * for every launch. It has no padding, so it can be compared and hashed as bytes. */
typedef struct compiler_variant {
    uint32_t rank;
    uint32_t local_size[3];       /* only for kernels that use groups, and for GLSL ES */
    uint32_t dynamic_local_bytes; /* GLSL ES */
    /* On each axis, offset + size <= COMPILER_SMALL_ITEMS, and no buffer or texture argument
     * reaches more than COMPILER_SMALL_BYTES. */
    bool is_small;
    bool is_aligned;    /* each buffer's address, and texture's address and pitch, divides by 16 */
    bool has_no_offset; /* the global offset is zero */
    bool is_whole;      /* `begin` is zero; for GPUs */
    bool is_disjoint;   /* no two buffer or texture arguments overlap, unless both are const */
    /* For GPUs: there are at least COMPILER_LARGE_ITEMS, and then a bit
     * for each of the first 32 parameters that is an integer and a multiple of 16. */
    bool is_large;
    bool is_fragment;     /* the target is COMPILER_FRAGMENT, not the device's usual one */
    bool has_round_rows;  /* with either: the global size along x is a multiple of 16 */
    bool is_for_debugger; /* C: one item at a time, with #line */
    bool bypasses_cache;  /* C: see compiler_plan.bypass_item_bytes */
    uint16_t lanes;       /* a thread's items, as far as the kernel allows; 0: as estimated */
    uint32_t round_values;
    /* The first words of the first `known_count` texture and sampler parameters, in order. */
    uint32_t known_count;
    uint32_t known_words[COMPILER_KNOWN_WORDS];
    compiler_abilities device;
} compiler_variant;

/* How to launch generated code. Plain bytes, to be cached beside the binary. */
typedef struct compiler_plan {
    /* `lanes` consecutive items along `lane_axis` go together. On the CPU, boxes without groups
     * should start at multiples of it. On a GPU the axis is 0, and a group has that many times
     * fewer threads; without groups, blocks may have any shape, and `begin` is a multiple of lanes.
     */
    uint32_t lanes, lane_axis;
    /* C: an item moves this much memory, and the variant with `bypasses_cache` is faster where all
     * of it outgrows the caches. Zero if that would not help. */
    uint32_t bypass_item_bytes;
    bool ignores_groups;     /* launch it as a kernel that does not use groups */
    bool is_skewed;          /* GPUs: a row's first thread may start up to lanes - 1 items early */
    bool wants_large_blocks; /* GPUs: its items share what they load */
    bool wants_registers;    /* GPUs: its loads in flight are worth more than resident threads */
    bool wants_squares;      /* items above each other share texels as much as those side by side */
    uint64_t scratch_bytes;  /* CPU: a multiple of 64. Shaders: their own local memory */
    uint64_t item_cost;      /* rough instructions for one work-item; loops are guessed */
    kernel_block block;      /* this and the rest are for shaders */
    kernel_footprint footprint;
    bool is_flat; /* a group's items all lie along the hardware's x axis */
    /* GLSL ES fixes these when the driver compiles. Any are right; these are the variant's. */
    uint32_t group_size[3], dynamic_local_bytes;
    bool filters_textures; /* GLSL ES: in hardware */
    /* GLSL ES: the parameter in each slot, plus one; or 0. */
    uint16_t slot_params[TEXTURE_SLOTS];
    fragment_layout fragments; /* it has no outputs on any other target */
} compiler_plan;

typedef struct compiler_output {
    char *text; /* terminated; the caller frees it */
    size_t length;
    compiler_plan plan;
} compiler_output;

/* The entry's symbol is this and the kernel's name. */
#define COMPILER_ENTRY_PREFIX "kernel_"

rn_status compiler_parse(const front_source *sources, uint32_t source_count, compiler_unit **unit);
void compiler_free(compiler_unit *unit);

/* Whether it ran out of memory for good, so that only parsing again can help. */
bool compiler_is_starved(const compiler_unit *unit);

/* For signatures, the digest and printf formats, which never change. */
const front_unit *compiler_front(const compiler_unit *unit);

rn_status compiler_kernel_traits(compiler_unit *unit, uint32_t kernel, compiler_traits *traits);

/* A stream kernel's entry for one form. Its number serves as a kernel's, but depends on the order
 * of these calls. Where a stream kernel's own number is given, its plain entry is meant. */
typedef struct compiler_entry {
    uint32_t kernel;
    const kernel_signature *signature;
} compiler_entry;

rn_status compiler_stream_entry(compiler_unit *unit, uint32_t kernel, const stream_form *form,
                                compiler_entry *entry);

/* One source file with an entry for each listed kernel. The plan is the last one's. */
rn_status compiler_generate(compiler_unit *unit, const uint32_t *kernels, uint32_t kernel_count,
                            compiler_target target, const compiler_variant *variant,
                            compiler_output *output);

/* A kernel as one scalar function without calls, before any pass for a device. */
typedef struct compiler_function {
    arena memory; /* the caller frees it, also after a failure */
    const ir_function *function;
    source_place place;
} compiler_function;

/* It computes what `target` would, and refers to the unit. */
rn_status compiler_lower(compiler_unit *unit, uint32_t kernel, compiler_target target,
                         compiler_function *lowered);

/* In place of the code, gives lines that tell the user what became of the kernel. */
rn_status compiler_explain(compiler_unit *unit, uint32_t kernel, compiler_target target,
                           const compiler_variant *variant, compiler_output *output);

/* The options that the target's compiler needs, ended by null: code generation only, without
 * files, linking or the GPU's architecture. C output links with -lm. */
const char *const *compiler_target_flags(compiler_target target);

#endif
