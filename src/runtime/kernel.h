/* What lies behind the handles for programs and kernels, and the steps of a launch. */
#ifndef RUNNEL_RUNTIME_KERNEL_H
#define RUNNEL_RUNTIME_KERNEL_H

#include "runtime/objects.h"

#include <stdalign.h>

/* It has no padding. */
typedef struct variant_key {
    compiler_variant facts;
    uint32_t fits_any_group;
} variant_key;

/* What decides a kernel's generated code, beside the device. It has no padding. */
typedef struct code_facts {
    uint64_t digest[2];
    uint32_t kernel, flushes_subnormals;
    variant_key variant;
    stream_form form;
} code_facts;

_Static_assert(sizeof(code_facts) == offsetof(code_facts, form) + sizeof(stream_form),
               "no padding");

typedef struct kernel_variant kernel_variant;
typedef struct kernel_entry kernel_entry;
typedef struct mode_record mode_record;
typedef struct tuning_record tuning_record;

struct rn_kernel {
    rn_program *program;
    uint32_t index;
    const rn_kernel *origin; /* itself, or the stream kernel whose entry it is */
    const kernel_signature *signature;
    rn_kernel_info info;
    rn_param_info *params;
    /* Held to analyse and compile. What follows is published atomically and read without it. */
    pthread_mutex_t lock;
    _Atomic bool is_analyzed;
    compiler_traits traits;
    _Atomic(kernel_variant *) variants;
    _Atomic uint32_t variant_count;
    _Atomic(kernel_entry *) entries;  /* a stream kernel has these, and no variants */
    _Atomic(rn_kernel *) plain_entry; /* the one among them that needs no numbers, if any */
    _Atomic(mode_record *) mode_records;
    _Atomic(tuning_record *) tuning_records;
    _Atomic bool is_fragment_only; /* an entry that is past the limits of compute shaders */
};

struct rn_program {
    _Atomic size_t references;
    rn_device *device; /* may be null */
    compiler_unit *unit;
    uint32_t kernel_count;
    rn_kernel *kernels;
    bool flushes_subnormals;
    uint32_t included_count;
    rn_header *included;
    backend_binary bundle; /* borrowed, or empty; see ahead.h */
    uint32_t variable_count;
    rn_buffer **variables; /* in the order of front_variables() */
    scratch_store scratch; /* for launches on the default queue */
};

typedef struct printed_text {
    char *bytes;
    size_t length;
} printed_text;

/* What the caller asked for. */
typedef struct launch_call {
    const rn_launch_desc *desc;
    const rn_arg *args;
    size_t arg_count;
    rn_queue *queue;
    printed_text *printed; /* without this, the launch stops short of running */
    rn_mode mode;          /* RN_MODE_AUTO only until streams_launch() has chosen */
    uint64_t share;        /* 1, or for a trial: see mode_trial_shorten() */
} launch_call;

/* A launch as it is put together. */
typedef struct launch_state {
    backend_launch launch;
    compiler_variant facts;
    const backend_memory *memories[KERNEL_MAX_PARAMS];
    reach reaches[KERNEL_MAX_PARAMS];
    alignas(128) unsigned char arguments[KERNEL_MAX_ARGUMENT_BYTES];
} launch_state;

/* The bytes that a checked argument lets a kernel get at. */
static inline reach argument_reach(const rn_arg *arg) {
    if (arg->kind == RN_ARG_TEXTURE)
        return (reach){arg->as.texture->storage->address, arg->as.texture->span_bytes};
    if (arg->kind == RN_ARG_BUFFER && arg->as.buffer)
        return (reach){arg->as.buffer->address, arg->as.buffer->info.size_bytes};
    return (reach){0, 0};
}

/* variants.c. The first makes `traits` valid; the second needs that, and a device. */
rn_status kernel_analyze(rn_kernel *kernel);
rn_status kernel_find_code(rn_kernel *kernel, const compiler_variant *facts, uint64_t group_items,
                           backend_code **code);
rn_status kernel_specialise(const rn_kernel *kernel, backend_code *code,
                            const backend_launch *launch);
/* The caller frees the binary, also after a failure. */
rn_status kernel_build(const rn_kernel *kernel, const variant_key *variant, compiler_plan *plan,
                       backend_binary *binary);
code_facts kernel_code_facts(const rn_kernel *kernel, const variant_key *variant);
cache_key kernel_cache_key(const rn_kernel *kernel, const variant_key *variant);
void kernel_drop_variants(rn_kernel *kernel);

/* arguments.c: checks the arguments, writes their block, and notes what holds for them. */
rn_status arguments_pack(const rn_kernel *kernel, const rn_arg *args, launch_state *state);

/* variables.c. The last is arguments_pack() for a kernel with hidden parameters. */
rn_status variables_create(rn_program *program);
void variables_release(rn_program *program);
rn_status variables_pack(const rn_kernel *kernel, size_t shared_bytes, const rn_arg *args,
                         launch_state *state);

/* launch.c: the first finds the code for a launch that is laid out, and queues it. */
rn_status launch_submit(rn_kernel *kernel, const launch_call *call, launch_state *state);
/* Puts the kernel's name before the message of a failure. */
rn_status launch_name_kernel(const rn_kernel *kernel, rn_status status);

/* grid.c: checks the sizes, chooses a local size, and notes what holds for them. */
rn_status grid_lay_out(const rn_kernel *kernel, const rn_launch_desc *desc, launch_state *state);
/* For code whose plan `ignores_groups`. */
void grid_drop_groups(backend_launch *launch);

#endif
