/* Parallel algorithms on buffers and vectors. runnel.h has the rules for every call.
 *
 *     float total;
 *     RN_REDUCE(prices, &total);
 *     RN_SCAN(sizes, offsets, .is_exclusive = true);
 *     RN_SELECT(prices, "x > 100", dear);
 *
 * These hold for every algorithm:
 * - It is queued. It blocks only to compile what is new, to get more memory, or to fill an output
 *   in host memory. A null `desc` is all defaults.
 * - Values are converted to the output's type, and folded in that type. An untyped output has the
 *   type of the input's values.
 * - Outputs may overlap inputs: the result is as if the inputs had been read first.
 * - An output that is too short is an error. Where that depends on the data, the call blocks to
 *   find out, unless there is room for the whole input.
 * - The caller's expressions see the input's elements and folds of them, and no other values.
 * - The same call on the same device gives the same bits, with floats too. */
#ifndef RUNNEL_ALGO_H
#define RUNNEL_ALGO_H

#include <runnel/algo_input.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The built-in operators, for numbers and their vectors. The least and greatest skip NaNs. */
#define RN_SUM "a + b"
#define RN_PRODUCT "a * b"
#define RN_LEAST "min(a, b)"
#define RN_GREATEST "max(a, b)"
#define RN_AND "a & b"
#define RN_OR "a | b"
#define RN_XOR "a ^ b"

/* The position of the least or greatest element of nothing. */
#define RN_NO_INDEX UINT64_MAX

/* Options. Each algorithm ignores those that it has no use for. Expressions are in the kernel
 * language; `a` comes before `b` in the input. */
typedef struct rn_algo_desc {
    rn_queue *queue;
    const char *source;  /* types and functions for the expressions; names with rn_ are taken */
    const char *op;      /* folds `a` and `b`, and is associative; by default RN_SUM */
    const char *initial; /* is folded in first */
    const char *less;    /* orders `a` and `b`; by default "a < b" */
    const char *equal;   /* by default "a == b" */
    rn_output count;     /* one ulong: how many elements were kept */
    rn_output total;     /* one element: the fold of all that a scan read */
    bool is_commutative; /* lets the caller's own `op` be folded in a faster order */
    bool is_exclusive;   /* a scan leaves each element out of its own result */
    bool is_descending;  /* for a sort or a search */
    uint32_t key_bits;   /* a sort looks only at this many of unsigned keys' last bits */
    double low, high;    /* the range of a histogram's bins */
    uint64_t reserved[16];
} rn_algo_desc;

/* Sets every element to a value that a kernel parameter of its type would take. */
RN_API rn_status rn_fill(rn_output to, rn_arg value, const rn_algo_desc *desc);

/* to[i] = first + i * step */
RN_API rn_status rn_iota(rn_output to, rn_arg first, rn_arg step, const rn_algo_desc *desc);

/* Stores the input's values in order. */
RN_API rn_status rn_copy(rn_input from, rn_output to, const rn_algo_desc *desc);

/* rn_copy() after one more map, or one more filter. */
RN_API rn_status rn_transform(rn_input from, const char *expression, rn_output to,
                              const rn_algo_desc *desc);
RN_API rn_status rn_select(rn_input from, const char *condition, rn_output to,
                           const rn_algo_desc *desc);

/* to[i] = from[indices[i]]. Indices clamp to the ends of `from`, which has no filter. */
RN_API rn_status rn_gather(rn_input from, rn_input indices, rn_output to, const rn_algo_desc *desc);

/* to[indices[i]] = from[i], unless a filter of either drops `i` or the index is out of range.
 * Other elements keep their value. One that is written twice is unspecified. */
RN_API rn_status rn_scatter(rn_input from, rn_input indices, rn_output to,
                            const rn_algo_desc *desc);

/* Folds the input into one element. The fold of nothing is `initial`, else a built-in operator's
 * identity, else zero. */
RN_API rn_status rn_reduce(rn_input from, rn_output to, const rn_algo_desc *desc);

/* How many elements meet the condition, or with a null one how many pass the filters. */
RN_API rn_status rn_count(rn_input from, const char *condition, rn_output count,
                          const rn_algo_desc *desc);

/* The first least or greatest element by `less`, and its position, a ulong. Either output may be
 * none. The default order skips NaNs. Of nothing, they are zero and RN_NO_INDEX. */
RN_API rn_status rn_find_min(rn_input from, rn_output value, rn_output index,
                             const rn_algo_desc *desc);
RN_API rn_status rn_find_max(rn_input from, rn_output value, rn_output index,
                             const rn_algo_desc *desc);

/* For each element, the fold of the input up to it. */
RN_API rn_status rn_scan(rn_input from, rn_output to, const rn_algo_desc *desc);

/* Segment s is the elements from offsets[s] up to offsets[s + 1]. The offsets are integers that
 * never fall, and clamp to the input. The first call gives one fold for each segment. The second,
 * whose inputs have no filters, starts afresh at each offset. */
RN_API rn_status rn_reduce_segments(rn_input from, rn_input offsets, rn_output to,
                                    const rn_algo_desc *desc);
RN_API rn_status rn_scan_segments(rn_input from, rn_input offsets, rn_output to,
                                  const rn_algo_desc *desc);

/* The same for runs of `equal` neighbouring keys. Neither input has filters. `run_keys` gets each
 * run's first key, and may be none. */
RN_API rn_status rn_reduce_by_key(rn_input keys, rn_input from, rn_output run_keys, rn_output to,
                                  const rn_algo_desc *desc);
RN_API rn_status rn_scan_by_key(rn_input keys, rn_input from, rn_output to,
                                const rn_algo_desc *desc);

/* Stores the elements that meet the condition in `to`, and the others in `rest`, or without one
 * after them in `to`. Both keep their order. The input has no filters. */
RN_API rn_status rn_partition(rn_input from, const char *condition, rn_output to, rn_output rest,
                              const rn_algo_desc *desc);

/* Stores the first of each run of `equal` neighbours. The input has no filters. */
RN_API rn_status rn_unique(rn_input from, rn_output to, const rn_algo_desc *desc);

/* Frees the scratch memory that a device keeps for later calls. May block until its work is done.
 */
RN_API void rn_algo_trim(rn_device *device);

#ifndef __cplusplus

/* The functions above, for whatever RN_INPUT(), RN_OUTPUT() and RN_ARG() take. Designated fields
 * of rn_algo_desc may follow the arguments. */
#define RN_FILL(...) RN_WITH_DESC_(RN_FILL_, __VA_ARGS__)
#define RN_IOTA(...) RN_WITH_DESC_(RN_IOTA_, __VA_ARGS__)
#define RN_COPY(...) RN_WITH_DESC_(RN_IO_, rn_copy, __VA_ARGS__)
#define RN_TRANSFORM(...) RN_WITH_DESC_(RN_ITO_, rn_transform, __VA_ARGS__)
#define RN_SELECT(...) RN_WITH_DESC_(RN_ITO_, rn_select, __VA_ARGS__)
#define RN_GATHER(...) RN_WITH_DESC_(RN_IIO_, rn_gather, __VA_ARGS__)
#define RN_SCATTER(...) RN_WITH_DESC_(RN_IIO_, rn_scatter, __VA_ARGS__)
#define RN_REDUCE(...) RN_WITH_DESC_(RN_IO_, rn_reduce, __VA_ARGS__)
#define RN_COUNT(...) RN_WITH_DESC_(RN_ITO_, rn_count, __VA_ARGS__)
#define RN_FIND_MIN(...) RN_WITH_DESC_(RN_IOO_, rn_find_min, __VA_ARGS__)
#define RN_FIND_MAX(...) RN_WITH_DESC_(RN_IOO_, rn_find_max, __VA_ARGS__)
#define RN_SCAN(...) RN_WITH_DESC_(RN_IO_, rn_scan, __VA_ARGS__)
#define RN_REDUCE_SEGMENTS(...) RN_WITH_DESC_(RN_IIO_, rn_reduce_segments, __VA_ARGS__)
#define RN_SCAN_SEGMENTS(...) RN_WITH_DESC_(RN_IIO_, rn_scan_segments, __VA_ARGS__)
#define RN_REDUCE_BY_KEY(...) RN_WITH_DESC_(RN_IIOO_, rn_reduce_by_key, __VA_ARGS__)
#define RN_SCAN_BY_KEY(...) RN_WITH_DESC_(RN_IIO_, rn_scan_by_key, __VA_ARGS__)
#define RN_PARTITION(...) RN_WITH_DESC_(RN_ITOO_, rn_partition, __VA_ARGS__)
#define RN_UNIQUE(...) RN_WITH_DESC_(RN_IO_, rn_unique, __VA_ARGS__)

/* The letters are the arguments: input, text, output. */
#define RN_WITH_DESC_(form, ...) form(__VA_ARGS__, .reserved = {0})
#define RN_DESC_(...) (&(const rn_algo_desc){__VA_ARGS__})
#define RN_FILL_(to, value, ...) rn_fill(RN_OUTPUT(to), RN_ARG(value), RN_DESC_(__VA_ARGS__))
#define RN_IOTA_(to, first, step, ...)                                                             \
    rn_iota(RN_OUTPUT(to), RN_ARG(first), RN_ARG(step), RN_DESC_(__VA_ARGS__))
#define RN_IO_(f, a, b, ...) f(RN_INPUT(a), RN_OUTPUT(b), RN_DESC_(__VA_ARGS__))
#define RN_ITO_(f, a, b, c, ...) f(RN_INPUT(a), b, RN_OUTPUT(c), RN_DESC_(__VA_ARGS__))
#define RN_IIO_(f, a, b, c, ...) f(RN_INPUT(a), RN_INPUT(b), RN_OUTPUT(c), RN_DESC_(__VA_ARGS__))
#define RN_IOO_(f, a, b, c, ...) f(RN_INPUT(a), RN_OUTPUT(b), RN_OUTPUT(c), RN_DESC_(__VA_ARGS__))
#define RN_IIOO_(f, a, b, c, d, ...)                                                               \
    f(RN_INPUT(a), RN_INPUT(b), RN_OUTPUT(c), RN_OUTPUT(d), RN_DESC_(__VA_ARGS__))
#define RN_ITOO_(f, a, b, c, d, ...)                                                               \
    f(RN_INPUT(a), b, RN_OUTPUT(c), RN_OUTPUT(d), RN_DESC_(__VA_ARGS__))

#endif

#ifdef __cplusplus
}
#endif
#endif
