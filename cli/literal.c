#include "literal.h"
#include "fail.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    HALF_FRACTION_BITS = 10,
    HALF_MIN_EXPONENT = -14,
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7c00,
    HALF_NAN = 0x7e00,
};

static const double HALF_OVERFLOW = 65520; /* the least value that rounds to infinity */

/* One of the numbers in a value, and where it came from. */
typedef struct number {
    const char *name, *text;
    int length;
    rn_scalar scalar;
} number;

static _Noreturn void fail_number(const number *self, const char *problem) {
    fail("%s: '%.*s' %s %s", self->name, self->length, self->text, problem,
         rn_scalar_name(self->scalar));
}

static uint64_t half_bits(double value) {
    uint64_t sign = signbit(value) ? HALF_SIGN : 0;
    if (!isfinite(value))
        return sign | (isnan(value) ? HALF_NAN : HALF_INFINITY);
    int exponent = ilogb(fmax(fabs(value), ldexp(1, HALF_MIN_EXPONENT)));
    /* The leading one, or a carry out of the fraction, adds to the exponent field. */
    uint64_t significand = (uint64_t)rint(ldexp(fabs(value), HALF_FRACTION_BITS - exponent));
    return sign | (((uint64_t)(exponent - HALF_MIN_EXPONENT) << HALF_FRACTION_BITS) + significand);
}

static uint64_t real_bits(const number *self) {
    char *end = NULL;
    errno = 0;
    union {
        double f64;
        float f32;
        uint64_t bits;
    } value = {.bits = 0};
    double wide = 0;
    if (self->scalar == RN_F32)
        wide = value.f32 = strtof(self->text, &end);
    else
        wide = value.f64 = strtod(self->text, &end);
    if (end == self->text || end != self->text + self->length)
        fail_number(self, "is not a number of type");
    if (isinf(wide) ? errno == ERANGE : self->scalar == RN_F16 && fabs(wide) >= HALF_OVERFLOW)
        fail_number(self, "is outside the range of");
    return self->scalar == RN_F16 ? half_bits(wide) : value.bits;
}

static uint64_t integer_bits(const number *self) {
    char *end = NULL;
    bool is_negative = self->text[strspn(self->text, " \t\n\v\f\r")] == '-';
    bool is_hex = memchr(self->text, 'x', (size_t)self->length) ||
                  memchr(self->text, 'X', (size_t)self->length);
    errno = 0;
    uint64_t bits = strtoull(self->text, &end, is_hex ? 16 : 10);
    if (end == self->text || end != self->text + self->length)
        fail_number(self, "is not a whole number, as it must be for type");
    uint64_t magnitude = is_negative ? 0 - bits : bits;
    uint64_t limit = UINT64_MAX >> (64 - 8 * rn_scalar_bytes(self->scalar));
    if (self->scalar == RN_I8 || self->scalar == RN_I16 || self->scalar == RN_I32 ||
        self->scalar == RN_I64)
        limit = limit / 2 + is_negative;
    else if (is_negative)
        limit = 0;
    if (errno || magnitude > limit)
        fail_number(self, "is outside the range of");
    return bits;
}

bool literal_is_numbers(const char *text) {
    char *end = NULL;
    for (;; text = end + 1) {
        (void)strtod(text, &end);
        if (end == text || *end != ',')
            return end != text && !*end;
    }
}

size_t literal_count(const char *text) {
    size_t count = 1;
    for (; *text; text++)
        count += *text == ',';
    return count;
}

array literal_numbers(const char *name, const char *text, rn_scalar scalar, size_t count) {
    size_t given = literal_count(text), scalar_bytes = rn_scalar_bytes(scalar);
    if (given != count)
        fail("%s: takes %zu number%s, but '%s' has %zu", name, count, count == 1 ? "" : "s", text,
             given);
    array values = {.scalar = scalar, .shape = {.rank = 1, .extent = {count}}};
    array_allocate(&values);
    for (size_t i = 0; i < count; i++) {
        number item = {name, text, (int)strcspn(text, ","), scalar};
        bool is_real = scalar == RN_F16 || scalar == RN_F32 || scalar == RN_F64;
        uint64_t bits = is_real ? real_bits(&item) : integer_bits(&item);
        memcpy(values.bytes + i * scalar_bytes, &bits, scalar_bytes); /* little-endian */
        text += item.length + 1;
    }
    return values;
}

static int find_word(const char *text, size_t length, const char *const *words) {
    for (int i = 0; words[i]; i++)
        if (strlen(words[i]) == length && memcmp(words[i], text, length) == 0)
            return i;
    return -1;
}

rn_sampler literal_sampler(const char *name, const char *text) {
    /* In the order of rn_filter and rn_edge. */
    static const char *const filters[] = {"nearest", "linear", "cubic", NULL};
    static const char *const edges[] = {"clamp", "border", "repeat", "mirror", "none", NULL};
    static const char *const coordinates[] = {"texels", "normalized", NULL};
    rn_sampler sampler = {0};
    for (size_t length = 0; *text; text += length + (text[length] == ',')) {
        length = strcspn(text, ",");
        int filter = find_word(text, length, filters), edge = find_word(text, length, edges);
        int coordinate = find_word(text, length, coordinates);
        if (filter >= 0)
            sampler.filter = (rn_filter)filter;
        else if (edge >= 0)
            sampler.edge = (rn_edge)edge;
        else if (coordinate >= 0)
            sampler.is_normalized = coordinate;
        else
            fail("%s: a sampler takes nearest, linear or cubic; clamp, border, repeat, mirror or "
                 "none; and texels or normalized; not '%.*s'",
                 name, (int)length, text);
    }
    return sampler;
}
