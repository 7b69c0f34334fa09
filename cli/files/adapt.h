/* Changes the form of an array so that a file format can hold it. Nothing is lost, unless the
 * format is a lossy one. */
#ifndef RUNNEL_CLI_ADAPT_H
#define RUNNEL_CLI_ADAPT_H

#include "formats.h"

/* For the format that the path names. What it cannot adapt is left for file_write() to refuse. */
void adapt_array(array *data, const file_job *to);

#endif
