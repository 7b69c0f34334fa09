/* Changes the form of an array, where that loses nothing, so that a file format can hold it. */
#ifndef RUNNEL_CLI_ADAPT_H
#define RUNNEL_CLI_ADAPT_H

#include "formats.h"

/* For the format that `path` names. What it cannot adapt is left for file_write() to refuse. */
void adapt_array(array *data, const char *path);

#endif
