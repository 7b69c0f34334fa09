/* The two ways to run a stream kernel, which give the same results. runnel.h has the rules for
 * every call. */
#ifndef RUNNEL_MODE_H
#define RUNNEL_MODE_H

#include <runnel/program.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rn_mode {
    /* The one that can run. If both can, the one that RUNNEL_MODE names, else the faster. One
     * launch of each size blocks to measure them, which has no effect on its results. */
    RN_MODE_AUTO = 0,
    RN_MODE_COMPUTE = 1,  /* as every other kernel runs; needs RN_FEATURE_COMPUTE */
    RN_MODE_FRAGMENT = 2, /* as a pixel shader over textures; needs RN_FEATURE_FRAGMENT */
} rn_mode;

/* "auto", "compute" or "fragment", owned by the library; null for any other value. Does not block.
 */
RN_API const char *rn_mode_name(rn_mode mode);

/* What RN_MODE_AUTO has measured for one class of a kernel's launches. */
typedef struct rn_mode_timing {
    uint64_t min_elements, max_elements; /* of an output, or of a reduction's input */
    uint64_t min_results; /* a reduction has under four times as many; 0 for other kernels */
    bool is_irregular;    /* a stream has gaps, or starts at no multiple of 16 bytes */
    rn_mode faster;       /* where no data has to move */
    uint64_t elements;    /* that were timed: the launch's, or its first ones */
    double compute_ns, fragment_ns; /* with the wait; infinite for a mode that cannot run */
    double move_ns_per_byte;        /* between a buffer and a texture */
    uint64_t reserved[4];
} rn_mode_timing;

/* Whether the kernel can run in this mode on its program's device. If not, the status is
 * RN_ERROR_UNSUPPORTED, and the message has the reason and its line. Blocks while it translates. */
RN_API rn_status rn_kernel_check_mode(rn_kernel *kernel, rn_mode mode);

/* Returns how many timings there are for the kernel on its device, the cache's included, and writes
 * up to `capacity` of them, smallest first. Blocks to read the cache. */
RN_API size_t rn_kernel_mode_timings(rn_kernel *kernel, rn_mode_timing *timings, size_t capacity);

#ifdef __cplusplus
}
#endif
#endif
