/* Kernel arguments and launches. runnel.h has the rules for every call. */
#ifndef RUNNEL_LAUNCH_H
#define RUNNEL_LAUNCH_H

#include <runnel/mode.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rn_arg_kind {
    RN_ARG_UNSET = 0, /* always an error */
    RN_ARG_BUFFER = 1,
    RN_ARG_INT = 2,
    RN_ARG_UINT = 3,
    RN_ARG_FLOAT = 4,
    RN_ARG_BYTES = 5,
    RN_ARG_LOCAL = 6,
    RN_ARG_TEXTURE = 7,
    RN_ARG_SAMPLER = 8,
} rn_arg_kind;

/* A rectangular part of a buffer, in elements, x first. */
typedef struct rn_substream {
    size_t first[RN_MAX_RANK];
    size_t extent[RN_MAX_RANK]; /* zero: up to the buffer's end on that axis */
} rn_substream;

/* A plain value, made by the functions below. It borrows what it points at. */
typedef struct rn_arg {
    rn_arg_kind kind;
    rn_scalar scalar;  /* RN_ARG_BYTES: a vector's component, or RN_UNTYPED */
    size_t size_bytes; /* RN_ARG_BYTES and RN_ARG_LOCAL */
    union {
        rn_buffer *buffer;
        int64_t i;
        uint64_t u;
        double f;
        const void *bytes;
        rn_texture *texture;
        rn_sampler sampler;
    } as;
    const rn_substream *part; /* RN_ARG_BUFFER: null for all of it */
} rn_arg;

/* Receives a launch's printf output, which is not terminated, on the launching thread. */
typedef void rn_print_callback(void *context, const char *text, size_t text_bytes);

enum {
    RN_TUNING_LAUNCHES = 36
};

typedef struct rn_launch_desc {
    /* In work-items. A zero within the rank makes the launch do nothing. Stream kernels take their
     * size from their outputs, and leave this and the next three fields zero. */
    size_t global_size[3];
    size_t local_size[3]; /* all zero: Runnel chooses; otherwise a zero counts as 1 */
    size_t global_offset[3];
    uint32_t rank; /* by default up to the last global size that is not zero, and at least 1 */
    rn_queue *queue;
    rn_print_callback *print; /* without one, printf output is dropped */
    void *print_context;
    uint64_t shared_bytes; /* for a CUDA kernel's `extern __shared__` arrays */
    rn_mode mode;
    /* The first RN_TUNING_LAUNCHES of each size then block, each to time one choice of how items
     * are given to threads. The fastest is kept in the cache. Results are the same with any. */
    bool tunes;
    uint64_t reserved[6];
} rn_launch_desc;

/* None of the rn_arg_ functions blocks or fails: arguments are checked at the launch. */

/* A typed buffer's element must be the parameter's, unless that is void. Null is a null pointer. */
RN_API rn_arg rn_arg_buffer(rn_buffer *buffer);

/* For any stream parameter: part of a buffer, with a shape and positions of its own. */
RN_API rn_arg rn_arg_substream(rn_buffer *buffer, const rn_substream *part);

/* For any scalar parameter that holds the value exactly. */
RN_API rn_arg rn_arg_int(int64_t value);
RN_API rn_arg rn_arg_uint(uint64_t value);

/* For a half, float or double parameter; rounded to nearest. */
RN_API rn_arg rn_arg_float(double value);

/* For a vector parameter of just this type; three components are read as three. */
RN_API rn_arg rn_arg_vector(rn_scalar scalar, uint32_t components, const void *values);

/* For any value parameter of just this size, structs included. */
RN_API rn_arg rn_arg_bytes(const void *bytes, size_t size_bytes);

/* For a `local` pointer: how much memory each group gets. */
RN_API rn_arg rn_arg_local(size_t size_bytes);

RN_API rn_arg rn_arg_texture(rn_texture *texture);
RN_API rn_arg rn_arg_sampler(rn_sampler sampler);

/* Checks the arguments and queues the kernel. A null `desc` is all defaults, which suits stream
 * kernels. Blocks to compile a variant that is new, and until the end if the kernel prints. */
RN_API rn_status rn_kernel_launch(rn_kernel *kernel, const rn_launch_desc *desc, const rn_arg *args,
                                  size_t arg_count);

/* Checks and compiles all that this launch would, and runs nothing. Blocks. */
RN_API rn_status rn_kernel_prepare(rn_kernel *kernel, const rn_launch_desc *desc,
                                   const rn_arg *args, size_t arg_count);

#ifndef __cplusplus

static inline rn_arg rn_arg_same(rn_arg arg) {
    return arg;
}

/* The rn_arg for a buffer, texture, sampler, number or rn_arg. */
/* clang-format off */
#define RN_ARG(x)                                                                                  \
    _Generic((x),                                                                                  \
        rn_arg: rn_arg_same, rn_buffer *: rn_arg_buffer, rn_texture *: rn_arg_texture,             \
        rn_sampler: rn_arg_sampler, float: rn_arg_float, double: rn_arg_float,                     \
        char: rn_arg_int, signed char: rn_arg_int, short: rn_arg_int, int: rn_arg_int,             \
        long: rn_arg_int, long long: rn_arg_int, bool: rn_arg_uint, unsigned char: rn_arg_uint,    \
        unsigned short: rn_arg_uint, unsigned: rn_arg_uint, unsigned long: rn_arg_uint,            \
        unsigned long long: rn_arg_uint)(x)
/* clang-format on */

/* rn_kernel_launch() with 1 to 16 arguments that RN_ARG() takes, each evaluated once. A compound
 * literal with commas needs parentheses; RN_GLOBAL() has them:
 *     RN_LAUNCH(saxpy, RN_GLOBAL(n), 2.0f, x, y); */
#define RN_LAUNCH(kernel, desc, ...)                                                               \
    rn_kernel_launch(kernel, desc, RN_ARGS(__VA_ARGS__), RN_COUNT_(__VA_ARGS__))
#define RN_GLOBAL(...)                                                                             \
    (&(rn_launch_desc){.global_size = {__VA_ARGS__}, .rank = RN_COUNT_(__VA_ARGS__)})

/* Launches a stream kernel on the default queue. */
#define RN_RUN(kernel, ...) RN_LAUNCH(kernel, NULL, __VA_ARGS__)

/* An array of rn_arg. */
#define RN_ARGS(...) ((const rn_arg[]){RN_EACH_(RN_COUNT_(__VA_ARGS__), __VA_ARGS__)})

#define RN_COUNT_(...)                                                                             \
    RN_PICK_(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define RN_PICK_(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, count, ...) count
#define RN_EACH_(count, ...) RN_PASTE_(count)(__VA_ARGS__)
#define RN_PASTE_(count) RN_EACH_##count
#define RN_EACH_1(x) RN_ARG(x)
#define RN_EACH_2(x, ...) RN_ARG(x), RN_EACH_1(__VA_ARGS__)
#define RN_EACH_3(x, ...) RN_ARG(x), RN_EACH_2(__VA_ARGS__)
#define RN_EACH_4(x, ...) RN_ARG(x), RN_EACH_3(__VA_ARGS__)
#define RN_EACH_5(x, ...) RN_ARG(x), RN_EACH_4(__VA_ARGS__)
#define RN_EACH_6(x, ...) RN_ARG(x), RN_EACH_5(__VA_ARGS__)
#define RN_EACH_7(x, ...) RN_ARG(x), RN_EACH_6(__VA_ARGS__)
#define RN_EACH_8(x, ...) RN_ARG(x), RN_EACH_7(__VA_ARGS__)
#define RN_EACH_9(x, ...) RN_ARG(x), RN_EACH_8(__VA_ARGS__)
#define RN_EACH_10(x, ...) RN_ARG(x), RN_EACH_9(__VA_ARGS__)
#define RN_EACH_11(x, ...) RN_ARG(x), RN_EACH_10(__VA_ARGS__)
#define RN_EACH_12(x, ...) RN_ARG(x), RN_EACH_11(__VA_ARGS__)
#define RN_EACH_13(x, ...) RN_ARG(x), RN_EACH_12(__VA_ARGS__)
#define RN_EACH_14(x, ...) RN_ARG(x), RN_EACH_13(__VA_ARGS__)
#define RN_EACH_15(x, ...) RN_ARG(x), RN_EACH_14(__VA_ARGS__)
#define RN_EACH_16(x, ...) RN_ARG(x), RN_EACH_15(__VA_ARGS__)

#endif

#ifdef __cplusplus
}
#endif
#endif
