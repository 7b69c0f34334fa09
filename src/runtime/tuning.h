/* Opt-in tuning of the lanes and the block shape, neither of which can change a result. Each of a
 * kernel's first launches of a size tries one choice, so nothing ever runs twice. */
#ifndef RUNNEL_RUNTIME_TUNING_H
#define RUNNEL_RUNTIME_TUNING_H

#include "runtime/kernel.h"

/* Zeros leave it to the heuristics. */
typedef struct tuning_choice {
    uint32_t lanes;
    backend_block block;
} tuning_choice;

/* Queues the launch with one choice. */
typedef rn_status tuning_submit(rn_kernel *kernel, const launch_call *call, launch_state *state,
                                tuning_choice choice);

/* Submits once: with the best choice if that is known, else with the next, which it waits for. */
rn_status tuning_launch(rn_kernel *kernel, const launch_call *call, launch_state *state,
                        tuning_submit *submit);
void tuning_drop(rn_kernel *kernel);

#endif
