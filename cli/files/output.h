/* Output files that appear whole or not at all. Each is written under a temporary name beside its
 * destination; a failure or an interruption removes those and leaves existing files as they were.
 */
#ifndef RUNNEL_CLI_OUTPUT_H
#define RUNNEL_CLI_OUTPUT_H

#include <stdio.h>

/* The stream is closed by output_commit(), until which `path` is borrowed. */
FILE *output_open(const char *path);

/* Checks that every open output was written in full, and only then gives each its name. */
void output_commit(void);

#endif
