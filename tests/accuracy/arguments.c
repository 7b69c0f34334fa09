/* Special and random arguments, aimed at where approximations break. */
#include "arguments.h"

#include "support/seeded.h"

#include <math.h>

enum {
    SPECIAL_COUNT = 64
};

static double special_real(size_t index, format type) {
    double smallest = (double)last_place(0, type);
    double epsilon = (double)last_place(1, type);
    double largest = (double)rounded(LDBL_MAX, type, TOWARD_ZERO);
    /* The numbers of each format that come nearest to a multiple of pi / 2. */
    double hardest_angle =
        type.digits == FLT_MANT_DIG ? 16367173 * 0x1p72 : 6381956970095103 * 0x1p797;
    /* clang-format off */
    const double sizes[SPECIAL_COUNT / 2] = {
        0, INFINITY, NAN, smallest, 3 * smallest, smallest / epsilon - smallest, smallest / epsilon,
        largest, largest / 2, sqrt(largest), sqrt(smallest), epsilon / 2, 0.25, 0.5 - epsilon / 4,
        0.5, 1 - epsilon / 2, 1, 1 + epsilon, 1.5, 2, 2.5, 3, 10, M_PI, 0.5 / epsilon + 0.5,
        1 / epsilon + 1, 2 / epsilon, log(largest), log(largest) + M_LN2, log(smallest), 65520,
        hardest_angle,
    };
    /* clang-format on */
    return index % 2 ? -sizes[index / 2] : sizes[index / 2];
}

static int32_t special_int(size_t index) {
    static const int32_t sizes[] = {0,   1,   2,    3,    4,    127,      128,
                                    150, 277, 1024, 1075, 2098, 16777217, INT32_MAX};
    size_t count = sizeof sizes / sizeof *sizes;
    return index == 1 ? INT32_MIN : sizes[index / 2 % count] * (index % 2 ? -1 : 1);
}

static double random_power(seeded *random, double low, double high) {
    return exp2(seeded_between(random, low, high));
}

static exact random_size(seeded *random, format type) {
    double nudge = seeded_between(random, -1, 1) * random_power(random, -type.digits - 2, -1);
    switch (seeded_below(random, 8)) {
    case 0:
        return exp2l(
            seeded_between(random, 1 - type.max_exponent - type.digits, type.max_exponent + 1));
    case 1: return random_power(random, -type.digits - 2, type.digits + 2);
    case 2: return 1 + nudge;
    case 3: return 0.5 * floor(random_power(random, 0, 9)) + nudge;
    case 4: return M_PI_2l * floor(random_power(random, 0, type.digits));
    case 5: return seeded_between(random, 0, 1.1 * type.max_exponent);
    default: return seeded_between(random, 0, random_power(random, 0, 4));
    }
}

static double random_real(seeded *random, format type) {
    exact size = random_size(random, type);
    return (double)rounded(seeded_chance(random, 35) ? -size : size, type, TO_NEAREST);
}

static arguments random_arguments(seeded *random, format type) {
    arguments next = {0};
    next.x = random_real(random, type);
    next.y = random_real(random, type);
    next.z = random_real(random, type);
    next.m = seeded_awkward(random, 64);
    next.n = (int32_t)seeded_awkward(random, 32);
    /* An exponent for which the power of x is anywhere in the format's range. */
    double exponent = seeded_between(random, -1.2, 1.1) * type.max_exponent / log2(fabs(next.x));
    switch (seeded_below(random, 4)) {
    case 0:
        next.y = (double)rounded(exponent, type, TO_NEAREST);
        next.n = fabs(exponent) < INT32_MAX ? (int32_t)exponent : 0;
        break;
    case 1:
        next.y = (double)rounded(next.x * seeded_between(random, -3, 3), type, TO_NEAREST);
        next.n = (int32_t)(seeded_between(random, -2.3, 2.3) * type.max_exponent);
        break;
    case 2: next.n = (int32_t)seeded_below(random, 17) - 8; break;
    default: break;
    }
    return next;
}

void arguments_fill(arguments *list, size_t count, format type, uint64_t batch) {
    seeded random = {batch << 32};
    for (size_t i = 0; i < count; i++) {
        list[i] = random_arguments(&random, type);
        if (batch == 0 && i < SPECIAL_COUNT * SPECIAL_COUNT) {
            size_t third = seeded_below(&random, SPECIAL_COUNT);
            list[i].x = (double)rounded(special_real(i % SPECIAL_COUNT, type), type, TO_NEAREST);
            list[i].y = (double)rounded(special_real(i / SPECIAL_COUNT, type), type, TO_NEAREST);
            list[i].z = (double)rounded(special_real(third, type), type, TO_NEAREST);
            list[i].n = special_int(i / SPECIAL_COUNT);
        }
    }
}

void arguments_narrow(const arguments *list, size_t count, float_arguments *narrowed) {
    for (size_t i = 0; i < count; i++)
        narrowed[i] = (float_arguments){(float)list[i].x, (float)list[i].y, (float)list[i].z,
                                        list[i].m,        list[i].n,        0};
}
