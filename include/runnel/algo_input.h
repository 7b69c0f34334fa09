/* What algorithms read and write. Inputs and outputs are plain values that borrow what they point
 * at. Making one does no work, and neither blocks nor fails: the algorithm checks it.
 *
 * An input is a sequence and a chain of steps, which run inside the algorithm's own pass:
 *
 *     rn_input squares = RN_MAP(prices, "x * x");
 *     rn_input large = RN_FILTER(squares, "x > 100");
 *     RN_REDUCE(large, &total);
 *
 * A step is an expression in the kernel language. In it `x` is the element, as the steps before
 * have left it, and `i` its position in the sequence, a ulong. */
#ifndef RUNNEL_ALGO_INPUT_H
#define RUNNEL_ALGO_INPUT_H

#include <runnel/algo_vector.h>
#include <runnel/launch.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RN_MAX_STEPS 12

typedef enum rn_step_kind {
    RN_STEP_MAP = 1,
    RN_STEP_FILTER = 2,
    RN_STEP_ZIP = 3,
    RN_STEP_LET = 4,
} rn_step_kind;

typedef struct rn_step {
    rn_step_kind kind;
    const char *text;
    rn_arg value;
} rn_step;

/* Made by the functions below. */
typedef struct rn_input {
    rn_buffer *buffer;
    rn_vector *vector;
    rn_device *device; /* of rn_input_indices(), with `index_count` */
    uint64_t index_count;
    const char *type_name;
    rn_buffer *limit;
    uint32_t step_count; /* past RN_MAX_STEPS, an algorithm refuses the input */
    rn_step steps[RN_MAX_STEPS];
} rn_input;

/* Made by the functions below. All zero is no output. */
typedef struct rn_output {
    rn_buffer *buffer;
    rn_vector *vector;
    void *host;
    rn_scalar scalar; /* of `host`, with its two sizes */
    size_t element_bytes, count;
} rn_output;

/* All elements of a buffer of any rank, or of a vector. */
RN_API rn_input rn_input_buffer(rn_buffer *buffer);
RN_API rn_input rn_input_vector(rn_vector *vector);

/* The ulongs from 0 to `count` - 1, which take no memory. */
RN_API rn_input rn_input_indices(rn_device *device, uint64_t count);

/* Names the type of an untyped sequence's elements: a struct in rn_algo_desc.source. */
RN_API rn_input rn_input_as(rn_input input, const char *type_name);

/* Ends the sequence early: `count` holds one ulong, which is read on the device. */
RN_API rn_input rn_input_limit(rn_input input, rn_buffer *count);

/* Replaces `x` with the expression's value, which may be of any type. */
RN_API rn_input rn_input_map(rn_input input, const char *expression);

/* Drops the elements for which the condition is false. Later steps never see them. */
RN_API rn_input rn_input_filter(rn_input input, const char *condition);

/* Lets the steps use element `i` of a buffer, which is at least as long as the sequence, under a
 * name such as "y". For an untyped buffer the type comes first: "point y". */
RN_API rn_input rn_input_zip(rn_input input, const char *name, rn_buffer *buffer);

/* Gives every expression of the call a value that can change without a new compilation. The
 * declaration is a kernel parameter's: "float limit", or "global const int *table". */
RN_API rn_input rn_input_let(rn_input input, const char *declaration, rn_arg value);

RN_API rn_output rn_output_buffer(rn_buffer *buffer);
RN_API rn_output rn_output_vector(rn_vector *vector);

/* `count` elements of host memory, of a scalar type or RN_UNTYPED. */
RN_API rn_output rn_output_host(void *host, rn_scalar scalar, size_t element_bytes, size_t count);

#ifndef __cplusplus

static inline rn_input rn_input_same(rn_input input) {
    return input;
}

static inline rn_output rn_output_same(rn_output output) {
    return output;
}

static inline rn_output rn_output_none(void *null) {
    return rn_output_host(null, RN_UNTYPED, 0, 0);
}

#define RN_OUTPUT_OF_(name, T, scalar)                                                             \
    static inline rn_output rn_output_##name(T host[1]) {                                          \
        return rn_output_host(host, scalar, sizeof(T), 1);                                         \
    }
RN_OUTPUT_OF_(i8, int8_t, RN_I8)
RN_OUTPUT_OF_(u8, uint8_t, RN_U8)
RN_OUTPUT_OF_(i16, int16_t, RN_I16)
RN_OUTPUT_OF_(u16, uint16_t, RN_U16)
RN_OUTPUT_OF_(i32, int32_t, RN_I32)
RN_OUTPUT_OF_(u32, uint32_t, RN_U32)
RN_OUTPUT_OF_(i64, int64_t, RN_I64)
RN_OUTPUT_OF_(u64, uint64_t, RN_U64)
RN_OUTPUT_OF_(f32, float, RN_F32)
RN_OUTPUT_OF_(f64, double, RN_F64)

static inline rn_output rn_output_whole_array_(rn_output first, size_t array_bytes) {
    if (array_bytes)
        first.count = array_bytes / first.element_bytes;
    return first;
}

/* Zero unless `x` is an array, which the comma turns into a pointer. */
#define RN_ARRAY_BYTES_(x)                                                                         \
    (sizeof(__typeof__(x)) * !__builtin_types_compatible_p(__typeof__(x), __typeof__((void)0, (x))))

/* clang-format off */
/* The rn_input for a buffer, vector or rn_input. */
#define RN_INPUT(x)                                                                                \
    _Generic((x), rn_input: rn_input_same, rn_buffer *: rn_input_buffer,                           \
        rn_vector *: rn_input_vector)(x)

/* The rn_output for a buffer, vector, rn_output, array of numbers, pointer to one, or NULL. */
#define RN_OUTPUT(x) rn_output_whole_array_(RN_OUTPUT_BY_TYPE_(x), RN_ARRAY_BYTES_(x))
#define RN_OUTPUT_BY_TYPE_(x)                                                                      \
    _Generic((x), rn_output: rn_output_same, rn_buffer *: rn_output_buffer,                        \
        rn_vector *: rn_output_vector, void *: rn_output_none, int8_t *: rn_output_i8,             \
        uint8_t *: rn_output_u8, int16_t *: rn_output_i16, uint16_t *: rn_output_u16,              \
        int32_t *: rn_output_i32, uint32_t *: rn_output_u32, int64_t *: rn_output_i64,             \
        uint64_t *: rn_output_u64, float *: rn_output_f32, double *: rn_output_f64)(x)
/* clang-format on */

/* The rn_output for a pointer to one struct. */
#define RN_STRUCT_OUTPUT(pointer) rn_output_host(pointer, RN_UNTYPED, sizeof *(pointer), 1)

/* The functions above, for whatever RN_INPUT() and RN_ARG() take. */
#define RN_AS(input, type_name) rn_input_as(RN_INPUT(input), type_name)
#define RN_LIMIT(input, count) rn_input_limit(RN_INPUT(input), count)
#define RN_MAP(input, expression) rn_input_map(RN_INPUT(input), expression)
#define RN_FILTER(input, condition) rn_input_filter(RN_INPUT(input), condition)
#define RN_ZIP(input, name, buffer) rn_input_zip(RN_INPUT(input), name, buffer)
#define RN_LET(input, declaration, value) rn_input_let(RN_INPUT(input), declaration, RN_ARG(value))

#endif

#ifdef __cplusplus
}
#endif
#endif
