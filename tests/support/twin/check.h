/* Checks one case of a twin file: the device against plain C. */
#ifndef RUNNEL_TESTS_TWIN_CHECK_H
#define RUNNEL_TESTS_TWIN_CHECK_H

#include "support/twin/cases.h"

#include <runnel/runnel.h>

typedef struct twins {
    rn_device *device;
    rn_program *program;
    case_file *reference;
} twins;

/* Runs each launch with the buffers in each guarded_place that the device allows. False, after
 * messages, at the first difference. */
bool check_case(const twins *pair, const case_entry *entry);

#endif
