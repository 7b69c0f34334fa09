/* Formats the records that kernels' printf calls left in a buffer. */
#include "front/printf.h"

#include "front/ast.h"
#include "front/printf_format.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool skip_some(const char **at, const char *allowed, size_t most) {
    size_t length = strspn(*at, allowed);
    *at += length;
    return length <= most;
}

static uint32_t read_length_modifier(const char **at) {
    if (skip_prefix(at, "hh"))
        return 1;
    if (skip_prefix(at, "hl"))
        return 4;
    if (skip_prefix(at, "h"))
        return 2;
    return skip_prefix(at, "ll") || skip_prefix(at, "l") || skip_prefix(at, "z") ? 8 : 0;
}

bool printf_read_spec(const char **format, printf_spec *spec) {
    static const char digits[] = "0123456789";
    const char *at = *format;
    if (!skip_some(&at, "-+ #0", 5) || !skip_some(&at, digits, 4) ||
        (skip_prefix(&at, ".") && !skip_some(&at, digits, 4)))
        return false;
    *spec = (printf_spec){.count = 1};
    memcpy(spec->style, *format, (size_t)(at - *format));
    bool is_vector = skip_prefix(&at, "v");
    if (is_vector)
        spec->count = type_read_count(&at);
    spec->bytes = read_length_modifier(&at);
    spec->conversion = *at;
    *format = at + 1;
    if (!*at || (is_vector && (spec->count == 1 || strchr("csp%", *at))))
        return false;
    return strchr("diouxXfFeEgGaAcsp%", *at) != NULL;
}

bool printf_takes_float(const printf_spec *spec) {
    return strchr("fFeEgGaA", spec->conversion) != NULL;
}

typedef struct renderer {
    FILE *out;
    const name_table *strings;
    const unsigned char *next, *end;
} renderer;

static bool take_word(renderer *r, uint64_t *word) {
    if ((size_t)(r->end - r->next) < sizeof *word)
        return false;
    memcpy(word, r->next, sizeof *word);
    r->next += sizeof *word;
    return true;
}

static const char *string_at(const renderer *r, uint64_t index) {
    return index < r->strings->entries.count ? r->strings->entries.items[index].string : NULL;
}

static double word_as_float(uint64_t word, uint32_t bytes) {
    float narrow = 0;
    double wide = 0;
    memcpy(&narrow, &(uint32_t){(uint32_t)word}, sizeof narrow);
    memcpy(&wide, &word, sizeof wide);
    return bytes == sizeof wide ? wide : narrow;
}

/* The host's format is made of checked pieces, so it fits the value. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static void render_word(const renderer *r, const printf_spec *spec, uint64_t word) {
    char letter = spec->conversion;
    bool is_integer = strchr("diouxXp", letter);
    char format[PRINTF_MAX_STYLE_BYTES + sizeof "%#llx"];
    snprintf(format, sizeof format, "%%%s%s%s%c", letter == 'p' ? "#" : "", spec->style,
             is_integer ? "ll" : "", letter == 'p' ? 'x' : letter);
    ir_kind kind = letter == 'p' ? IR_I64 : ir_int_kind(spec->bytes ? spec->bytes : 4);
    if (letter == 'd' || letter == 'i')
        fprintf(r->out, format, (long long)ir_sign_extend(kind, word));
    else if (is_integer)
        fprintf(r->out, format, (unsigned long long)(word & ir_kind_mask(kind)));
    else if (letter == 'c')
        fprintf(r->out, format, (int)(unsigned char)word);
    else if (letter == 's')
        fprintf(r->out, format, string_at(r, word) ? string_at(r, word) : "");
    else
        fprintf(r->out, format, word_as_float(word, spec->bytes));
}
#pragma GCC diagnostic pop

static bool render_record(renderer *r) {
    uint64_t word = 0;
    const char *format = take_word(r, &word) ? string_at(r, word - 1) : NULL;
    while (format && *format) {
        printf_spec spec;
        if (!skip_prefix(&format, "%")) {
            fputc(*format++, r->out);
            continue;
        }
        if (!printf_read_spec(&format, &spec))
            return false;
        if (spec.conversion == '%')
            fputc('%', r->out);
        for (uint32_t i = 0; i < spec.count && spec.conversion != '%'; i++) {
            if (!take_word(r, &word))
                return false;
            fputs(i ? "," : "", r->out);
            render_word(r, &spec, word);
        }
    }
    return format != NULL;
}

static void render_all(renderer *r, const unsigned char *buffer, size_t buffer_bytes) {
    printf_header header;
    if (buffer_bytes < sizeof header)
        return;
    memcpy(&header, buffer, sizeof header);
    size_t bytes = buffer_bytes - sizeof header;
    bytes = header.used_bytes < bytes ? header.used_bytes : bytes;
    bytes = header.capacity_bytes < bytes ? header.capacity_bytes : bytes;
    r->next = buffer + sizeof header;
    r->end = r->next + bytes;
    while (render_record(r))
        continue;
}

rn_status printf_render(const front_unit *unit, const void *buffer, size_t buffer_bytes,
                        char **output, size_t *length) {
    *output = NULL;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    renderer r = {.out = plain ? open_memstream(output, length) : NULL,
                  .strings = &unit->printf_strings};
    bool failed = !r.out;
    if (r.out) {
        locale_t callers = uselocale(plain);
        render_all(&r, buffer, buffer_bytes);
        uselocale(callers);
        failed = ferror(r.out);
        failed |= fclose(r.out) != 0;
    }
    if (plain)
        freelocale(plain);
    if (!failed)
        return RN_OK;
    free(*output);
    *output = NULL;
    return ERROR_SET(RN_ERROR_MEMORY, "out of memory for a kernel's printf output");
}
