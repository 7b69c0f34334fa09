/* Repeatable test data: `seeded random = {42};`. */
#ifndef RUNNEL_TESTS_SUPPORT_SEEDED_H
#define RUNNEL_TESTS_SUPPORT_SEEDED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct seeded {
    uint64_t state;
} seeded;

uint64_t seeded_bits(seeded *random);

/* From 0 to limit - 1. */
uint32_t seeded_below(seeded *random, uint32_t limit);

bool seeded_chance(seeded *random, uint32_t percent);

/* From `low` up to, but not including, `high`. */
double seeded_between(seeded *random, double low, double high);

/* An integer of that many bits. Half are where faults gather: near zero, a power of two or a
 * limit of the type. */
uint64_t seeded_awkward(seeded *random, uint32_t width_bits);

void seeded_fill(seeded *random, unsigned char *bytes, size_t count);

#endif
