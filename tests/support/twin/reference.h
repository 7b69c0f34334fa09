/* Builds a twin file as plain C with the system's compiler, and loads it. */
#ifndef RUNNEL_TESTS_TWIN_REFERENCE_H
#define RUNNEL_TESTS_TWIN_REFERENCE_H

#include "base/source.h"
#include "support/twin/cases.h"

/* Stays loaded until the process ends. Null, after the compiler's messages, if the file is wrong.
 */
case_file *reference_load(const source_file *file);

#endif
