#include "base/text.h"

#include <stdio.h>
#include <string.h>

static void reserve(text *out, size_t more_bytes) {
    if (out->length + more_bytes < out->capacity)
        return;
    out->capacity = 2 * (out->length + more_bytes) + 64;
    char *larger = ARENA_ARRAY(out->memory, char, out->capacity);
    if (out->bytes)
        memcpy(larger, out->bytes, out->length);
    out->bytes = larger;
}

void text_add_bytes(text *out, const char *bytes, size_t length) {
    reserve(out, length);
    if (length)
        memcpy(out->bytes + out->length, bytes, length);
    out->length += length;
    out->bytes[out->length] = '\0';
}

void text_add(text *out, const char *string) {
    text_add_bytes(out, string, strlen(string));
}

void text_vprintf(text *out, const char *format, va_list arguments) {
    size_t length = 0;
    do {
        reserve(out, length);
        va_list copy;
        va_copy(copy, arguments);
        length =
            (size_t)vsnprintf(out->bytes + out->length, out->capacity - out->length, format, copy);
        va_end(copy);
    } while (out->length + length >= out->capacity);
    out->length += length;
}

void text_printf(text *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(out, format, arguments);
    va_end(arguments);
}

const char *text_string(const text *out) {
    return out->bytes ? out->bytes : "";
}

void text_add_quoted(text *out, const char *string) {
    text_add(out, "\"");
    for (const unsigned char *at = (const unsigned char *)string; *at; at++)
        text_printf(out, *at < ' ' || *at > '~' || strchr("\"\\?", *at) ? "\\%03o" : "%c", *at);
    text_add(out, "\"");
}
