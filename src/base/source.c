#include "base/source.h"

#include "base/text.h"

#include <string.h>

#include <stdbool.h>

enum {
    CONTEXT_BYTES = 160
}; /* shown on each side of the caret */

static bool is_continuation(char byte) {
    return ((unsigned char)byte & 0xc0U) == 0x80U;
}

static bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

uint32_t source_line(source_place place) {
    const source_file *file = place.file;
    uint32_t line = 1;
    for (uint32_t i = 0; i < place.offset; i++) {
        bool before_newline =
            file->bytes[i] == '\r' && i + 1 < file->length && file->bytes[i + 1] == '\n';
        line += is_line_end(file->bytes[i]) && !before_newline;
    }
    return line + (uint32_t)file->line_shift;
}

static void add_excerpt(text *out, const source_file *file, uint32_t start, uint32_t at) {
    if (at - start > CONTEXT_BYTES)
        start = at - CONTEXT_BYTES;
    while (start < at && is_continuation(file->bytes[start]))
        start++;
    uint32_t end = at;
    while (end < file->length && !is_line_end(file->bytes[end]) &&
           (end - at < CONTEXT_BYTES || is_continuation(file->bytes[end])))
        end++;
    for (uint32_t i = start; i < end; i++) {
        bool is_control = (unsigned char)file->bytes[i] < ' ' && file->bytes[i] != '\t';
        text_add_bytes(out, is_control ? "?" : &file->bytes[i], 1);
    }
    text_add(out, "\n");
    for (uint32_t i = start; i < at; i++)
        if (!is_continuation(file->bytes[i]))
            text_add(out, file->bytes[i] == '\t' ? "\t" : " ");
    text_add(out, "^");
}

const char *source_describe(arena *memory, source_place place, const char *message) {
    if (!place.file)
        return arena_printf(memory, "error: %s", message);
    uint32_t start = place.offset;
    uint32_t column = 1;
    while (start > 0 && !is_line_end(place.file->bytes[start - 1]))
        column += !is_continuation(place.file->bytes[--start]);
    text excerpt = {.memory = memory};
    add_excerpt(&excerpt, place.file, start, place.offset);
    return arena_printf(memory, "%s:%u:%u: error: %s\n%s", place.file->name, source_line(place),
                        column, message, text_string(&excerpt));
}

void source_fail(arena *memory, source_place place, rn_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_vformat(format, arguments);
    va_end(arguments);
    arena_fail(memory, status, "%s", source_describe(memory, place, rn_error_message()));
}

bool source_is_users(const source_place *place) {
    return place && place->file &&
           strncmp(place->file->name, "builtins/", strlen("builtins/")) != 0;
}
