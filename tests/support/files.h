/* The files that runnel_test_program() embedded in this program. */
#ifndef RUNNEL_TESTS_SUPPORT_FILES_H
#define RUNNEL_TESTS_SUPPORT_FILES_H

#include "base/source.h"

/* The bytes are terminated, and so is the list, by a null name. */
extern const source_file test_files[];

#endif
