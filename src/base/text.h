/* A growing string in an arena: `text out = {.memory = memory};`. */
#ifndef RUNNEL_BASE_TEXT_H
#define RUNNEL_BASE_TEXT_H

#include "base/arena.h"

typedef struct text {
    arena *memory;
    char *bytes; /* terminated once anything has been added */
    size_t length, capacity;
} text;

void text_add_bytes(text *out, const char *bytes, size_t length);
void text_add(text *out, const char *string);
/* As a C string literal. */
void text_add_quoted(text *out, const char *string);
void text_printf(text *out, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(text *out, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
const char *text_string(const text *out);

#endif
