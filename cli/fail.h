/* How the command ends when something is wrong: a message on standard error and an exit status. */
#ifndef RUNNEL_CLI_FAIL_H
#define RUNNEL_CLI_FAIL_H

#include <runnel/status.h>
#include <stddef.h>

enum {
    EXIT_BAD_INPUT = 1, /* a source, argument or file */
    EXIT_BAD_USAGE = 2,
    EXIT_NO_DEVICE = 3, /* or it lacks a feature */
};

#define FORMAT_FIRST __attribute__((format(printf, 1, 2)))

_Noreturn void fail(const char *format, ...) FORMAT_FIRST;
_Noreturn void fail_usage(const char *format, ...) FORMAT_FIRST;

/* Fails with "PATH: " and the text for errno. */
_Noreturn void fail_file(const char *path);

/* Fails with the library's message unless the status is RN_OK. */
void check(rn_status status);

/* Zeroed memory for free(). */
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t item_bytes);

#endif
