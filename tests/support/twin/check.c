/* Checks one case of a twin file: the device against plain C. */
#include "support/twin/check.h"

#include "support/test.h"
#include "support/twin/items.h"
#include "support/twin/launches.h"
#include "support/twin/subject.h"

typedef struct trial {
    const twins *pair;
    const case_entry *entry;
    const case_launch *launch;
    rn_kernel *kernel;
    bool has_failed;
} trial;

static void check_launch(void *context, const case_argument *arguments) {
    trial *current = context;
    rn_device *device = current->pair->device;
    arrays data;
    arrays_create(&data, arguments, current->launch->index,
                  !(rn_device_describe(device)->features & RN_FEATURE_IEEE_FLOATS));
    items_run(current->pair->reference, current->entry, current->launch, &data);
    for (guarded_place place = 0; place < GUARDED_PLACE_COUNT && !current->has_failed; place++) {
        if (!guarded_can_place(device, place) ||
            (subject_run(device, current->kernel, current->launch, &data, place) &&
             arrays_match(&data)))
            continue;
        print_message("  in %s, launch ", current->entry->kernel);
        launches_print(current->launch);
        print_message(", buffers %s\n", guarded_place_name(place));
        current->has_failed = true;
    }
    arrays_free(&data);
}

bool check_case(const twins *pair, const case_entry *entry) {
    launches list = {.rest = entry->launches};
    trial current = {pair, entry, .launch = &list.launch};
    ASSERT_OK(rn_program_find_kernel(pair->program, entry->kernel, &current.kernel));
    while (!current.has_failed && launches_next(&list))
        entry->describe(&list.launch, check_launch, &current);
    return !current.has_failed;
}
