/* Repeatable test data, from the SplitMix64 generator. */
#include "support/seeded.h"

uint64_t seeded_bits(seeded *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

uint32_t seeded_below(seeded *random, uint32_t limit) {
    return (uint32_t)((seeded_bits(random) >> 32) * limit >> 32);
}

bool seeded_chance(seeded *random, uint32_t percent) {
    return seeded_below(random, 100) < percent;
}

double seeded_between(seeded *random, double low, double high) {
    return low + (high - low) * ((double)(seeded_bits(random) >> 11) * 0x1p-53);
}

uint64_t seeded_awkward(seeded *random, uint32_t width_bits) {
    uint64_t bits = seeded_bits(random);
    uint64_t nudge = (uint64_t)seeded_below(random, 3) - 1;
    switch (seeded_below(random, 8)) {
    case 0: bits = nudge; break;
    case 1: bits = (1ULL << (width_bits - 1)) + nudge; break;
    case 2: bits = (1ULL << seeded_below(random, width_bits)) + nudge; break;
    case 3: bits = (uint64_t)((int64_t)bits >> (63 - seeded_below(random, width_bits))); break;
    default: break;
    }
    return bits & (UINT64_MAX >> (64 - width_bits));
}

void seeded_fill(seeded *random, unsigned char *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        bytes[i] = (unsigned char)seeded_bits(random);
}
