/* What a worker's request loop needs from the API that it measures. Each worker program links one
 * implementation. On failure these say why and exit. */
#ifndef RUNNEL_BENCH_ENGINE_H
#define RUNNEL_BENCH_ENGINE_H

#include "../cases.h"

/* Runnel opens the device of this name. A peer opens one whose own name is part of `model`, or with
 * an empty model its first. */
void engine_open(const char *name, const char *model);

/* Compiles the kernel, and makes its buffers from the data in `initial`. `plan` stays valid until
 * engine_unload(). */
void engine_load(const bench_plan *plan, unsigned char *initial);
void engine_unload(void);

/* Launches once and waits. Returns the seconds taken, or infinity if the local size does not suit
 * the case or the device. A GPU's events give the time, but the host's clock does on a CPU and for
 * FAMILY_LAUNCH.
 *
 * `is_timed` allows a second launch just before, which keeps a GPU busy while the host prepares the
 * one that counts. */
double engine_launch(const size_t local_size[2], bool is_timed);

void engine_read(size_t arg_index, unsigned char *to);

#endif
