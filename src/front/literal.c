/* Reads literals. Nothing here depends on the host program's locale. */
#include "front/literal.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

static char lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

uint32_t literal_digit(char c) {
    c = lower(c);
    if (c >= '0' && c <= '9')
        return (uint32_t)(c - '0');
    return c >= 'a' && c <= 'f' ? (uint32_t)(c - 'a' + 10) : 16;
}

static _Noreturn void fail_number(arena *memory, const token *t) {
    FAIL_AT(memory, t, "'%.*s' is not a valid number", TOKEN_SHOWN(t));
}

static bool has_letter(const token *t, char letter) {
    for (uint32_t i = 0; i < t->length; i++)
        if (lower(t->bytes[i]) == letter)
            return true;
    return false;
}

static number_literal read_float(arena *memory, const token *t) {
    number_literal result = {.is_float = true};
    char *digits = arena_string(memory, t->bytes, t->length);
    char *last = &digits[t->length - 1];
    if (strchr("hfl", lower(*last))) {
        result.suffix = lower(*last);
        *last = 0;
    }
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        arena_fail(memory, RN_ERROR_MEMORY, "out of memory while compiling");
    char *end = NULL;
    result.real =
        result.suffix == 'f' ? strtof_l(digits, &end, plain) : strtod_l(digits, &end, plain);
    freelocale(plain);
    if (*end)
        fail_number(memory, t);
    return result;
}

static number_literal read_integer(arena *memory, const token *t, uint32_t base, uint32_t first) {
    number_literal result = {.is_decimal = base == 10};
    uint32_t at = first;
    for (; at < t->length && literal_digit(t->bytes[at]) < base; at++)
        if (__builtin_mul_overflow(result.bits, base, &result.bits) ||
            __builtin_add_overflow(result.bits, literal_digit(t->bytes[at]), &result.bits))
            FAIL_AT(memory, t, "this number does not fit in 64 bits");
    if (at == first)
        fail_number(memory, t);
    for (; at < t->length; at++) {
        char c = lower(t->bytes[at]);
        if (c == 'u' && !result.is_unsigned)
            result.is_unsigned = true;
        else if (c == 'l' && !result.is_long)
            result.is_long = true;
        else
            fail_number(memory, t);
        at += c == 'l' && at + 1 < t->length && t->bytes[at + 1] == t->bytes[at];
    }
    return result;
}

static token without_separators(arena *memory, token t) {
    char *digits = ARENA_ARRAY(memory, char, t.length);
    uint32_t length = 0;
    for (uint32_t i = 0; i < t.length; i++)
        if (t.bytes[i] != '\'')
            digits[length++] = t.bytes[i];
    t.bytes = digits;
    t.length = length;
    return t;
}

number_literal literal_number(arena *memory, const token *t) {
    if (has_letter(t, '\'')) {
        token plain = without_separators(memory, *t);
        return literal_number(memory, &plain);
    }
    bool has_prefix = t->length > 2 && t->bytes[0] == '0';
    if (has_prefix && lower(t->bytes[1]) == 'x')
        return has_letter(t, 'p') ? read_float(memory, t) : read_integer(memory, t, 16, 2);
    if (has_prefix && lower(t->bytes[1]) == 'b')
        return read_integer(memory, t, 2, 2);
    if (has_letter(t, '.') || has_letter(t, 'e'))
        return read_float(memory, t);
    return read_integer(memory, t, t->bytes[0] == '0' ? 8 : 10, 0);
}

typedef struct quoted {
    text *out;
    const token *token;
    const char *at, *end;
} quoted;

static uint32_t read_digits(quoted *q, uint32_t base, uint32_t most_digits, uint32_t limit) {
    uint32_t code = 0;
    uint32_t count = 0;
    for (; count < most_digits && q->at < q->end && literal_digit(*q->at) < base; count++) {
        code = code * base + literal_digit(*q->at++);
        if (code > limit)
            FAIL_AT(q->out->memory, q->token, "an escape sequence is out of range");
    }
    if (!count)
        FAIL_AT(q->out->memory, q->token, "an escape sequence has no digits");
    return code;
}

static void add_byte(text *out, uint32_t code) {
    char byte = (char)code;
    text_add_bytes(out, &byte, 1);
}

static void add_utf8(text *out, uint32_t code) {
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    uint32_t more = (uint32_t)((code >= 0x80) + (code >= 0x800) + (code >= 0x10000));
    add_byte(out, leads[more] | code >> (6 * more));
    while (more--)
        add_byte(out, 0x80 | ((code >> (6 * more)) & 0x3f));
}

static void read_escape(quoted *q) {
    static const char letters[] = "abefnrtv";
    static const char meanings[] = "\a\b\033\f\n\r\t\v";
    if (literal_digit(*q->at) < 8) {
        add_byte(q->out, read_digits(q, 8, 3, UINT8_MAX));
        return;
    }
    char c = *q->at++;
    const char *letter = c ? strchr(letters, c) : NULL;
    if (c == 'x')
        add_byte(q->out, read_digits(q, 16, UINT32_MAX, UINT8_MAX));
    else if (c == 'u' || c == 'U')
        add_utf8(q->out, read_digits(q, 16, c == 'u' ? 4 : 8, 0x10ffff));
    else
        text_add_bytes(q->out, letter ? &meanings[letter - letters] : &c, 1);
}

void literal_string(text *out, const token *t) {
    quoted q = {out, t, t->bytes + 1, t->bytes + t->length - 1};
    while (q.at < q.end) {
        char c = *q.at++;
        if (c == '\\' && q.at < q.end)
            read_escape(&q);
        else
            text_add_bytes(out, &c, 1);
    }
}

/* Several characters make one integer, the first being the highest, as in gcc and clang. */
int32_t literal_character(arena *memory, const token *t) {
    text bytes = {.memory = memory};
    literal_string(&bytes, t);
    if (!bytes.length || bytes.length > sizeof(int32_t))
        FAIL_AT(memory, t, "a character constant must have one to four bytes");
    uint32_t code = 0;
    for (size_t i = 0; i < bytes.length; i++)
        code = code << 8 | (unsigned char)bytes.bytes[i];
    return bytes.length == 1 && code > INT8_MAX ? (int32_t)code - 256 : (int32_t)code;
}
