/* Tells one build of Runnel from another. */
#ifndef RUNNEL_RUNTIME_BUILD_ID_H
#define RUNNEL_RUNTIME_BUILD_ID_H

#include <stdint.h>

/* A hash of the ELF build id of the file that this code is in, or 0 if it was linked without. */
uint64_t build_id_hash(void);

#endif
