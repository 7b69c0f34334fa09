/* Values that are written on the command line itself. Failures name the parameter. */
#ifndef RUNNEL_CLI_LITERAL_H
#define RUNNEL_CLI_LITERAL_H

#include "files/array.h"

#include <runnel/texture.h>

/* Whether the text is nothing but numbers between commas. */
bool literal_is_numbers(const char *text);

size_t literal_count(const char *text);

/* Exactly `count` numbers between commas, each of which the scalar type can hold. */
array literal_numbers(const char *name, const char *text, rn_scalar scalar, size_t count);

/* Words between commas, such as "linear,repeat,normalized". */
rn_sampler literal_sampler(const char *name, const char *text);

#endif
