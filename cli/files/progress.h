/* Tells standard error how a long job is doing. A job that is soon done prints nothing. */
#ifndef RUNNEL_CLI_PROGRESS_H
#define RUNNEL_CLI_PROGRESS_H

#include <stddef.h>

/* Starts a stage, such as "reading" a path. Both texts are borrowed until the next of these two
 * calls. */
void progress_begin(const char *action, const char *path);
void progress_end(void);

/* How far the stage is, for a format that knows. Cheap enough for every row. */
void progress_advance(size_t done, size_t total);

#endif
