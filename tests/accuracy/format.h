/* Floating-point formats, and rounding to them. */
#ifndef RUNNEL_TESTS_ACCURACY_FORMAT_H
#define RUNNEL_TESTS_ACCURACY_FORMAT_H

#include <float.h>

typedef long double exact;
_Static_assert(LDBL_MANT_DIG >= DBL_MANT_DIG + 11, "references need more digits than a double");

typedef struct format {
    const char *name;
    int digits;
    int max_exponent; /* of the largest power of two; the smallest normal one has 1 less this */
} format;

typedef enum direction {
    TO_NEAREST,
    TOWARD_ZERO,
    UPWARD,
    DOWNWARD,
} direction;

extern const format half_format, float_format, double_format;

/* The distance between the format's numbers at that magnitude, as if it had no largest one. */
exact last_place(exact value, format in);

exact rounded(exact value, format to, direction way);

#endif
