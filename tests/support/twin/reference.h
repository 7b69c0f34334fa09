/* Builds a twin file as plain C with the system's compiler, and loads it. */
#ifndef RUNNEL_TESTS_TWIN_REFERENCE_H
#define RUNNEL_TESTS_TWIN_REFERENCE_H

#include "base/source.h"
#include "support/twin/cases.h"

#include <runnel/runnel.h>

/* Stays loaded until the process ends. Null, after the compiler's messages, if the file is wrong.
 * It has doubles if the device has. */
case_file *reference_load(const rn_device *device, const source_file *file);

#endif
