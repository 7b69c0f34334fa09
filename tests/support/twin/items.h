/* Runs a launch of a plain C kernel, one work-item at a time. Not thread-safe. */
#ifndef RUNNEL_TESTS_TWIN_ITEMS_H
#define RUNNEL_TESTS_TWIN_ITEMS_H

#include "support/twin/arrays.h"

void items_run(case_file *file, const case_entry *entry, const case_launch *launch, arrays *data);

#endif
