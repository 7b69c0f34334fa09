/* What the benchmark runs: cases as data, and the plan that a case and a size give. */
#ifndef RUNNEL_BENCH_CASES_H
#define RUNNEL_BENCH_CASES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_ARGS = 8
};

typedef enum bench_size {
    SIZE_SMALL, /* fits a CPU core's own cache */
    SIZE_LARGE, /* the default on a CPU */
    SIZE_HUGE,  /* the default on a GPU: far beyond its L2 cache */
    SIZE_COUNT,
} bench_size;

typedef enum bench_family {
    FAMILY_ORDINARY, /* every contender runs KERNEL.cl */
    FAMILY_NARROW,   /* likewise, on 8- or 16-bit data */
    FAMILY_WORDS,    /* likewise, streaming 32-bit data */
    FAMILY_STREAM,   /* Runnel runs KERNEL.br, which lacks the last argument, the length */
    FAMILY_TEXTURE,  /* as ordinary, with textures: RGBA8, or one or four floats */
    FAMILY_COPY,     /* the device's own copy of one buffer to another; on a GPU only */
    FAMILY_LAUNCH,   /* timed by the host's clock on every device, against its bare API */
    FAMILY_COUNT,
} bench_family;

typedef enum bench_type {
    TYPE_UCHAR,
    TYPE_UCHAR4,
    TYPE_CHAR,
    TYPE_SHORT,
    TYPE_HALF, /* compared by its bits */
    TYPE_INT,
    TYPE_UINT,
    TYPE_FLOAT,
    TYPE_FLOAT4,
    TYPE_DOUBLE,
} bench_type;

typedef enum bench_role {
    ROLE_NONE, /* ends the list */
    ROLE_VALUE,
    ROLE_INPUT,
    ROLE_OUTPUT,
} bench_role;

typedef enum bench_fill {
    FILL_ZERO,
    FILL_BITS,
    FILL_RANGE,      /* uniform from `low` up to, but without, `high` */
    FILL_ROW_STARTS, /* of a sparse matrix with `high` entries a row on average */
    FILL_COLUMNS,    /* of that matrix, in a band around the diagonal */
} bench_fill;

/* A number that follows the case's size: the sum of its terms. */
typedef struct bench_amount {
    double plus, per_item, per_column, per_row;
} bench_amount;

typedef struct bench_arg {
    bench_role role;
    bench_type type;
    bench_amount amount; /* a value, or a buffer's length in elements */
    bench_fill fill;
    double low, high;
    double texture_scale; /* not zero: a texture, this many times as wide and high as the case */
} bench_arg;

typedef struct bench_case {
    const char *name;
    const char *kernel; /* by default the name */
    bench_family family;
    size_t extent[SIZE_COUNT][2]; /* columns and rows; no rows: one dimension */
    size_t local_size[2];         /* where the kernel needs one */
    size_t values_per_item;       /* for a kernel that strides over its input */
    /* Buffer k is a view that starts view_start + k * view_step elements into its allocation. */
    size_t view_start, view_step;
    double tolerance;      /* relative for floats above 1, else absolute */
    double mismatch_share; /* for kernels in which one rounding can change the answer */
    bool is_streaming;     /* moves each byte once, so the copy bandwidth is its limit */
    bench_arg args[MAX_ARGS];
} bench_case;

extern const bench_case bench_cases[];
extern const size_t bench_case_count;

typedef struct planned_arg {
    const bench_arg *spec;
    size_t size_bytes, element_bytes;
    size_t offset_bytes; /* of its data in each area of the pool */
    size_t view_start;   /* in elements */
    size_t texels[2];    /* zero unless it is a texture */
    union {
        uint8_t u8;
        int32_t i32;
        float f32;
        double f64;
    } value;
} planned_arg;

typedef struct bench_plan {
    const bench_case *spec;
    const char *kernel;
    unsigned rank;
    size_t global_size[2];
    size_t arg_count;
    planned_arg args[MAX_ARGS];
    size_t data_bytes; /* of all buffers and textures, padded to pages */
} bench_plan;

bench_plan bench_plan_make(const bench_case *spec, bench_size size);

/* A peer's global size for this local size, or false if the local size does not fit the case. */
bool bench_plan_peer_size(const bench_plan *plan, const size_t local_size[2],
                          size_t global_size[2]);

#endif
