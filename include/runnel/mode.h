/* The two ways to run a stream kernel, which give the same results. runnel.h has the rules for
 * every call. */
#ifndef RUNNEL_MODE_H
#define RUNNEL_MODE_H

#include <runnel/program.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum rn_mode {
    /* The one that can run. If both can, the one that RUNNEL_MODE names, else the faster: the first
     * launch of each size blocks to measure them, without an effect on any buffer's final contents.
     */
    RN_MODE_AUTO = 0,
    RN_MODE_COMPUTE = 1,  /* as every other kernel runs; needs RN_FEATURE_COMPUTE */
    RN_MODE_FRAGMENT = 2, /* as a pixel shader over textures; needs RN_FEATURE_FRAGMENT */
} rn_mode;

#ifdef __cplusplus
}
#endif
#endif
