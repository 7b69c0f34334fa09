/* One call of an algorithm: its inputs and outputs, the program that they make, and its launches.
 *
 *     algo_call call;
 *     algo_begin(&call, "rn_copy", algo_device_of(&from), desc);
 *     const algo_chain *in = algo_read(&call, "in", &from);
 *     algo_target *out = algo_write(&call, "to", &to, (algo_need){.like = in});
 *     algo_launch(&call, "algo/kernels/each.cl", "rn_store", (algo_grid){in->bound},
 *                 ALGO_ARGS(out->buffer));
 *     return algo_end(&call);
 *
 * After a failure the later steps do nothing and give harmless values, and algo_end() reports it.
 * Nothing is formatted or allocated unless the program is new. Names and texts are borrowed until
 * algo_end(). kernels/call.h describes what a kernel sees. */
#ifndef RUNNEL_ALGO_CALL_H
#define RUNNEL_ALGO_CALL_H

#include "algo/tuning.h"
#include "backends/helpers.h"
#include "base/outcome.h"

#include <string.h>

enum {
    ALGO_MAX_CHAINS = 3,
    ALGO_MAX_TARGETS = 6,
    ALGO_MAX_DEFINES = 96,
    ALGO_MAX_SCRATCH = 64,
    ALGO_MAX_ARGS = 16, /* of a kernel's own */
    ALGO_WIDE_BYTES = 16,
};

typedef struct algo_type {
    rn_scalar scalar;
    uint32_t components, size_bytes;
} algo_type;

/* An input, checked. */
typedef struct algo_chain {
    const char *name;
    const rn_input *input;
    rn_buffer *buffer;               /* null for indices */
    rn_buffer *extras[RN_MAX_STEPS]; /* by step: the buffer of a zip or a let */
    rn_buffer *limits[2];            /* lengths on the device, or null: a vector's, the caller's */
    uint64_t bound;                  /* the length, or the most that it can be if `is_limited` */
    algo_type type;                  /* of the sequence, before any map */
    uint32_t widest_bytes;           /* of an element of the sequence or of a zip */
    bool has_maps, has_filters, is_limited;
} algo_chain;

/* How an algorithm uses an output. */
typedef struct algo_need {
    /* It gets an element for each of this input's. An untyped output has its values' type. */
    const algo_chain *like;
    const algo_chain *typed_like; /* if that type is another input's */
    uint64_t count;               /* with `has_count`, it gets this many instead */
    bool has_count;
    /* That is only the most. A kernel stores the real number in the target's `count`, and no
     * element past `room`. */
    bool is_counted;
    bool keeps_size;  /* it is as long as it is, and elements that are not written stay */
    bool is_optional; /* it may be none; then the target's `buffer` is null */
    /* Element i is written only after the last read of element i of `like`, so the two may be the
     * same memory. Any other input that overlaps an output is replaced by a copy. */
    bool allows_in_place;
    const algo_chain *in_place_with; /* if that input is not `like` */
    rn_scalar scalar;                /* the type that it must have, if any */
} algo_need;

/* An output, checked and on the device. */
typedef struct algo_target {
    const char *name;
    rn_output output;
    algo_need need;
    algo_type type;
    rn_buffer *buffer;
    uint64_t room;    /* in elements */
    rn_buffer *count; /* one ulong, for a need that `is_counted`; null if nobody needs it */
    bool is_in_place;
    rn_buffer *grown; /* a vector's new memory, which it gets when the call ends */
} algo_target;

typedef enum algo_define_kind {
    ALGO_NUMBER,
    ALGO_TEXT,
    ALGO_EXPRESSION,
} algo_define_kind;

typedef struct algo_definition {
    algo_define_kind kind;
    const char *name, *text;
    uint64_t number;
} algo_definition;

typedef struct algo_call {
    const char *name;
    outcome outcome;
    const rn_algo_desc *desc;   /* never null */
    rn_device *device;          /* null only after a failure */
    const rn_device_info *info; /* never null */
    rn_queue *queue;
    algo_schedule schedule;
    const algo_tuning *tuning; /* never null */
    bool is_aligned; /* every sequence, zip and output starts at a multiple of ALGO_WIDE_BYTES */
    uint32_t chain_count, target_count, define_count, scratch_count;
    const char *file;    /* of `program` */
    rn_program *program; /* null when a definition has changed */
    algo_chain chains[ALGO_MAX_CHAINS];
    algo_target targets[ALGO_MAX_TARGETS];
    algo_definition defines[ALGO_MAX_DEFINES];
    rn_buffer *scratch[ALGO_MAX_SCRATCH];
} algo_call;

/* Null if it has none. */
rn_device *algo_device_of(const rn_input *input);
rn_device *algo_device_of_output(const rn_output *output);

bool algo_is_given(const rn_output *output);
void algo_add_step(rn_input *input, rn_step step);

void algo_begin(algo_call *call, const char *name, rn_device *device, const rn_algo_desc *desc);

/* Fills the outputs in host memory, sets the sizes of vectors, and ends the loans of scratch. */
rn_status algo_end(algo_call *call);

/* Every input is added before the first output. Neither gives null. */
const algo_chain *algo_read(algo_call *call, const char *name, const rn_input *input);
algo_target *algo_write(algo_call *call, const char *name, const rn_output *output, algo_need need);

/* The type of an input's values, after its maps. */
algo_type algo_value_type(algo_call *call, const algo_chain *in);

static inline bool algo_types_agree(algo_type a, algo_type b) {
    return a.scalar == b.scalar && a.components == b.components && a.size_bytes == b.size_bytes;
}

/* For an output that turns out not to allow it: replaces the inputs in its place with copies. */
void algo_forbid_in_place(algo_call *call, algo_target *target);

/* Fails if the input has any. */
#define ALGO_NO_FILTERS "this input cannot have filters; rn_copy() it to a vector first"
void algo_refuse_filters(algo_call *call, const algo_chain *chain);

/* Fails on a device that has stream kernels alone. */
void algo_require_compute(algo_call *call);

/* Fails if `chain` is shorter than `other`. May block to find out. */
void algo_require_as_long(algo_call *call, const algo_chain *chain, const algo_chain *other);

/* Blocks to make `bound` the input's length. Says whether the call is still good. */
bool algo_settle_length(algo_call *call, const algo_chain *chain);

/* Macros for the launches that follow. A name that is defined again gets the new value. */
void algo_define(algo_call *call, const char *name, uint64_t number);
void algo_define_text(algo_call *call, const char *name, const char *text);

/* The caller's text as a file for `#include "name"`, so that errors point into it. */
void algo_define_expression(algo_call *call, const char *name, const char *text);

/* Untyped memory with any contents, until the call ends. Null after a failure. */
rn_buffer *algo_scratch(algo_call *call, uint64_t size_bytes);

/* The same, with its first `size_bytes` zero. */
rn_buffer *algo_zeroed_scratch(algo_call *call, uint64_t size_bytes);

/* Groups of `group_items`, or if that is zero, work-items. A stream kernel's streams are the first
 * `count` elements of their buffers. */
typedef struct algo_grid {
    uint64_t count;
    uint32_t group_items;
} algo_grid;

/* rn_arg_buffer() and rn_arg_uint() in place. Copying one that was just built stalls a CPU. */
static inline void algo_set_buffer(rn_arg *arg, rn_buffer *buffer) {
    memset(arg, 0, sizeof *arg);
    arg->kind = RN_ARG_BUFFER;
    arg->as.buffer = buffer;
}

static inline void algo_set_number(rn_arg *arg, uint64_t number) {
    memset(arg, 0, sizeof *arg);
    arg->kind = RN_ARG_UINT;
    arg->as.u = number;
}

/* Queues a kernel whose parameters are its own `args` and then RN_INPUT_PARAMS. */
void algo_launch(algo_call *call, const char *file, const char *kernel, algo_grid grid,
                 const rn_arg *args, size_t arg_count);
#define ALGO_ARGS(...) RN_ARGS(__VA_ARGS__), RN_COUNT_(__VA_ARGS__)

/* Queues a kernel that gives `out`, its one argument, an element for each of `like`. It defines
 * RN_IS_LIMITED: whether the launch may have more items than that. */
void algo_launch_like(algo_call *call, const char *file, const char *kernel, const algo_chain *like,
                      const algo_target *out);

/* For the files behind this header. */

/* recipe.c: the program of `file` for the call as it stands. */
rn_status algo_find_program(algo_call *call, const char *file);

/* recipe.c: the arguments for RN_INPUT_PARAMS; gives their number. */
#define ALGO_MAX_INPUT_ARGS (ALGO_MAX_CHAINS * (RN_MAX_STEPS + 4))
size_t algo_input_args(const algo_call *call, rn_arg *args);

/* source.c: makes that program. */
rn_status algo_make_program(const algo_call *call, const char *file, algo_key key,
                            rn_program **program);

/* recipe.c: whether positions need 64 bits. */
bool algo_is_long(const algo_call *call);

/* output.c */
void algo_finish_target(algo_call *call, algo_target *target);

/* input.c */
algo_type algo_type_of(const rn_buffer *buffer);
bool algo_is_aligned(const rn_buffer *buffer);

#endif
