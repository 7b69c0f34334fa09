/* Source text, places in it, and errors that point at them. */
#ifndef RUNNEL_BASE_SOURCE_H
#define RUNNEL_BASE_SOURCE_H

#include "base/arena.h"

#include <stdbool.h>

typedef struct source_file {
    const char *name;
    const char *bytes;
    uint32_t length;
    int32_t line_shift; /* added to line numbers, for #line */
} source_file;

typedef struct source_place {
    const source_file *file; /* null: nowhere */
    uint32_t offset;
} source_place;

uint32_t source_line(source_place place);
/* False for null, and for a place in the built-in library. */
bool source_is_users(const source_place *place);

/* "FILE:LINE:COLUMN: error: MESSAGE", the line and a caret. */
const char *source_describe(arena *memory, source_place place, const char *message);

/* Fails with such a text. */
_Noreturn void source_fail(arena *memory, source_place place, rn_status status, const char *format,
                           ...) PRINTF_LIKE(4, 5);

#endif
