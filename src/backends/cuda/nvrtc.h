/* NVRTC, loaded at run time: CUDA C in, machine code out. It needs no driver and no GPU. */
#ifndef RUNNEL_BACKENDS_CUDA_NVRTC_H
#define RUNNEL_BACKENDS_CUDA_NVRTC_H

#include "backends/backend.h"

enum {
    NVRTC_NEWEST_MAJOR = 13
};

/* Loads the newest NVRTC that a driver for that major version of CUDA can follow. The first call
 * decides. */
rn_status nvrtc_load(int driver_major, file_identity *identity);

/* Makes a cubin for an architecture such as "sm_90", after nvrtc_load(). */
rn_status nvrtc_compile(const char *source, const char *architecture, backend_choices choices,
                        backend_binary *cubin);

#endif
