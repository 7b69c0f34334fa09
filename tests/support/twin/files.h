/* The headers that twin files include, embedded. The list ends with a null name. */
#ifndef RUNNEL_TESTS_TWIN_FILES_H
#define RUNNEL_TESTS_TWIN_FILES_H

#include "base/source.h"

extern const source_file twin_headers[];

#endif
