#include "backends/vulkan/hazards.h"

void hazards_add_everything(hazard_set *set) {
    set->count = 1;
    set->uses[0] = (hazard_use){{0, UINT64_MAX}, true};
}

void hazards_add(hazard_set *set, reach range, bool writes) {
    if (set->count == HAZARDS_MAX_USES)
        hazards_add_everything(set);
    else if (range.size_bytes)
        set->uses[set->count++] = (hazard_use){range, writes};
}

static bool conflicts(const hazard_set *set, hazard_use use) {
    for (uint32_t i = 0; i < set->count; i++)
        if ((use.writes || set->uses[i].writes) && reaches_overlap(use.range, set->uses[i].range))
            return true;
    return false;
}

bool hazards_admit(hazard_set *pending, const hazard_set *command) {
    bool needs_barrier = false;
    for (uint32_t i = 0; i < command->count; i++)
        needs_barrier = needs_barrier || conflicts(pending, command->uses[i]);
    if (needs_barrier)
        pending->count = 0;
    for (uint32_t i = 0; i < command->count; i++)
        hazards_add(pending, command->uses[i].range, command->uses[i].writes);
    return needs_barrier;
}
