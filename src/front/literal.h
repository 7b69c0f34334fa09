/* The values of number, character and string tokens. */
#ifndef RUNNEL_FRONT_LITERAL_H
#define RUNNEL_FRONT_LITERAL_H

#include "base/text.h"
#include "front/token.h"

typedef struct number_literal {
    bool is_float;
    /* An integer */
    uint64_t bits;
    bool is_unsigned, is_long, is_decimal;
    /* A float */
    double real;
    char suffix; /* 'h', 'f', 'l' or 0 */
} number_literal;

number_literal literal_number(arena *memory, const token *t);
int32_t literal_character(arena *memory, const token *t);
/* Appends the string's bytes, which may include zeros. */
void literal_string(text *out, const token *t);

/* The value of a hexadecimal digit, or 16. */
uint32_t literal_digit(char c);

#endif
