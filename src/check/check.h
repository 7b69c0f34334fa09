/* The kernel checker: an interpreter in place of the CPU's compiled code. It stops at the first
 * access out of bounds, race, read of unset local memory or divergent barrier. */
#ifndef RUNNEL_CHECK_CHECK_H
#define RUNNEL_CHECK_CHECK_H

#include "backends/backend.h"

/* The CPU's back end, but for how it runs kernels. Their code comes from check_load(). */
const backend *check_backend(void);

/* The unit must outlive the code. */
rn_status check_load(compiler_unit *unit, uint32_t kernel, const backend_device *device,
                     backend_code **code);

#endif
