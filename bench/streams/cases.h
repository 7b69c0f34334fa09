/* The stream benchmark's cases. Each has a kernel in streams.br, and one of its own name in
 * by_hand.cl that takes (a, b, r, width, height), the last two being those of `a`. */
#ifndef RUNNEL_BENCH_STREAMS_CASES_H
#define RUNNEL_BENCH_STREAMS_CASES_H

#include <runnel/runnel.h>

enum {
    MAX_STREAM_CASES = 32,
    SUM_PARTS = 1 << 16, /* that a full reduction by hand leaves in `b` for its second launch */
};

typedef struct stream_case {
    const char *name, *kernel;
    rn_scalar scalar;
    size_t a[3], b[3], r[3]; /* extents, x first; without `b`, the kernel takes (a, r) */
    size_t peer_size[2];     /* by default the output's extents */
    size_t margin;           /* left out on every side of `a`, and of `r` if it is as large */
    bool is_full_reduction;
} stream_case;

/* For floats, `side` by `side` elements; byte cases have twice the side. Gives the count. */
size_t stream_cases(size_t side, stream_case cases[MAX_STREAM_CASES]);

static inline size_t extent_count(const size_t extent[3]) {
    return extent[0] * (extent[1] ? extent[1] : 1) * (extent[2] ? extent[2] : 1);
}

/* peer.c. It exits on any failure, and takes the first OpenCL driver that is not Runnel's. */
const char *peer_open(bool is_gpu);
void peer_load(const stream_case *spec, const void *data);
void peer_run(size_t launches);
void peer_unload(void *result);

#endif
