/* Text files that the build embeds: the built-in library and the preludes. */
#ifndef RUNNEL_BASE_EMBEDDED_H
#define RUNNEL_BASE_EMBEDDED_H

#include "base/source.h"

/* Named by their path under src/, such as "builtins/integer.cl". The bytes are terminated, and so
 * is the list, by a null name. */
extern const source_file embedded_files[];

/* Null if there is no such file. */
const source_file *embedded_find(const char *name);

#endif
