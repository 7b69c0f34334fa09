/* Decides where barriers go. It knows the memory that commands have used since the last barrier;
 * a command that writes any of it, or reads what was written, needs a new one. */
#ifndef RUNNEL_BACKENDS_VULKAN_HAZARDS_H
#define RUNNEL_BACKENDS_VULKAN_HAZARDS_H

#include "backends/backend.h"

enum {
    HAZARDS_MAX_USES = 32
};

typedef struct hazard_use {
    reach range;
    bool writes;
} hazard_use;

/* All zero is empty. A set that has too many uses takes them as a write to everything. */
typedef struct hazard_set {
    uint32_t count;
    hazard_use uses[HAZARDS_MAX_USES];
} hazard_set;

void hazards_add(hazard_set *set, reach range, bool writes);
void hazards_add_everything(hazard_set *set);

/* Adds a command's uses to `pending`. True if a barrier must come first, which empties that. */
bool hazards_admit(hazard_set *pending, const hazard_set *command);

#endif
