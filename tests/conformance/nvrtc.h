/* Compiles CUDA translations with NVRTC, for machines without a GPU. */
#ifndef RUNNEL_TESTS_CONFORMANCE_NVRTC_H
#define RUNNEL_TESTS_CONFORMANCE_NVRTC_H

#include <runnel/runnel.h>

/* Loads NVRTC, or ends the program as skipped. */
void nvrtc_require(void);

/* False, after a message, if the kernel does not translate or its translation does not compile. */
bool nvrtc_accepts(rn_program *program, const char *kernel);

#endif
