/* Fills and compares the buffers of one launch. */
#include "support/twin/arrays.h"

#include "support/seeded.h"
#include "support/test.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ALIGN_BYTES = 128, /* of the widest vector */
    UNWRITTEN_BYTE = 0xcd,
    MAX_REPORTS = 12
};

static double awkward_real(seeded *random, bool is_double) {
    static const double specials[] = {0, 0.5, 1, 1.5, 2.5, INFINITY, NAN, FLT_MAX, FLT_MIN, 1e-40};
    double sign = seeded_chance(random, 50) ? 1 : -1;
    switch (seeded_below(random, 5)) {
    case 0: return sign * specials[seeded_below(random, sizeof specials / sizeof *specials)];
    case 1: return sign * (double)seeded_awkward(random, 8U << seeded_below(random, 4));
    case 2: return sign * seeded_below(random, 1200) / 4;
    case 3: return sign * exp2(seeded_between(random, -1, 1) * (is_double ? 160 : 70));
    default: return seeded_between(random, -300, 300);
    }
}

static void fill_element(unsigned char *to, const array *data, seeded *random) {
    const case_argument *argument = data->argument;
    size_t size = argument->element_bytes;
    if (argument->is_float) {
        double wide = argument->below ? seeded_below(random, argument->below)
                                      : awkward_real(random, size == sizeof wide);
        wide = data->may_flush && fabs(wide) < FLT_MIN ? copysign(0, wide) : wide;
        float narrow = (float)wide;
        memcpy(to, size == sizeof wide ? (void *)&wide : (void *)&narrow, size);
    } else if (size <= sizeof(uint64_t)) {
        uint64_t bits = argument->below ? seeded_below(random, argument->below)
                                        : seeded_awkward(random, (uint32_t)size * 8);
        memcpy(to, &bits, size);
    } else {
        seeded_fill(random, to, size);
    }
}

static void allocate(array *data, seeded *random) {
    const case_argument *argument = data->argument;
    data->initial = test_zeroed(data->size_bytes, 1);
    data->actual = test_zeroed(data->size_bytes, 1);
    data->origins = test_zeroed(argument->count, sizeof *data->origins);
    data->expected = aligned_alloc(ALIGN_BYTES, (data->size_bytes / ALIGN_BYTES + 1) * ALIGN_BYTES);
    if (!data->expected)
        test_fail("no memory for %zu bytes", data->size_bytes);
    memset(data->initial, UNWRITTEN_BYTE, data->size_bytes);
    for (size_t i = 0; argument->role == CASE_IN && i < argument->count; i++)
        fill_element(data->initial + i * argument->element_bytes, data, random);
    memcpy(data->expected, data->initial, data->size_bytes);
    *argument->address = data->expected;
}

void arrays_create(arrays *list, const case_argument *arguments, uint64_t seed, bool may_flush) {
    seeded random = {seed};
    list->count = 0;
    for (const case_argument *argument = arguments; argument->role != CASE_END; argument++) {
        assert_true(list->count < CASE_MAX_ARGUMENTS);
        array *data = &list->items[list->count++];
        *data = (array){argument, .size_bytes = argument->count * argument->element_bytes,
                        .may_flush = may_flush};
        if (argument->role == CASE_ALIAS) {
            const array *whole = &list->items[argument->of];
            *argument->address = whole->expected + argument->first * whole->argument->element_bytes;
        } else if (argument->role != CASE_VALUE) {
            allocate(data, &random);
        }
    }
}

void arrays_free(arrays *list) {
    for (array *data = list->items; data < list->items + list->count; data++) {
        free(data->initial);
        free(data->expected);
        free(data->actual);
        free(data->origins);
    }
}

void arrays_note(arrays *list, const void *address, array_origin origin) {
    for (array *data = list->items; data < list->items + list->count; data++) {
        size_t offset = (uintptr_t)address - (uintptr_t)data->expected;
        if (data->expected && offset < data->size_bytes) {
            data->origins[offset / data->argument->element_bytes] = origin;
            return;
        }
    }
    test_fail("line %d: the case's buffer has no room for %s", origin.note->line,
              origin.note->expression);
}

static uint64_t bits_at(const unsigned char *element, size_t size) {
    uint64_t bits = 0;
    memcpy(&bits, element, size);
    return bits;
}

static double real_at(const unsigned char *element, size_t size) {
    double wide = 0;
    float narrow = 0;
    memcpy(size == sizeof wide ? (void *)&wide : (void *)&narrow, element, size);
    return size == sizeof wide ? wide : narrow;
}

static bool is_same(const array *data, const unsigned char *a, const unsigned char *b) {
    const case_argument *argument = data->argument;
    size_t size = argument->element_bytes;
    if (!argument->is_float)
        return memcmp(a, b, size) == 0;
    if (isnan(real_at(a, size)) || isnan(real_at(b, size)))
        return isnan(real_at(a, size)) && isnan(real_at(b, size));
    double larger = fmax(fabs(real_at(a, size)), fabs(real_at(b, size)));
    /* A double may have been a float on its way. */
    bool is_flushable = size == sizeof(float) || real_at(a, size) == 0 || real_at(b, size) == 0;
    if (data->may_flush && is_flushable && larger <= FLT_MIN)
        return true;
    return bits_at(a, size) - bits_at(b, size) + argument->ulps <= 2ULL * argument->ulps;
}

static void print_element(const case_argument *argument, const unsigned char *element) {
    print_message("0x");
    for (size_t i = argument->element_bytes; i-- > 0;)
        print_message("%02x", element[i]);
    if (argument->is_float)
        print_message(" (%.10g)", real_at(element, argument->element_bytes));
}

static void report(const array *data, size_t position, size_t index) {
    const case_argument *argument = data->argument;
    print_message("  argument %zu[%zu] is ", position, index);
    print_element(argument, data->actual + index * argument->element_bytes);
    print_message(", not ");
    print_element(argument, data->expected + index * argument->element_bytes);
    array_origin origin = data->origins[index];
    if (origin.note)
        print_message("; item %zu, line %d: %s", origin.item, origin.note->line,
                      origin.note->expression);
    print_message("\n");
}

static int compare_bytes(const void *a, const void *b, void *size) {
    return memcmp(a, b, *(const size_t *)size);
}

/* Reports one element of each run that the same PUT() wrote. */
static bool array_matches(array *data, size_t position) {
    const case_argument *argument = data->argument;
    size_t size = argument->element_bytes, wrong_count = 0, report_count = 0;
    if (argument->is_unordered) {
        qsort_r(data->expected, argument->count, size, compare_bytes, &size);
        qsort_r(data->actual, argument->count, size, compare_bytes, &size);
    }
    const case_note *reported = NULL;
    for (size_t i = 0; i < argument->count; i++) {
        if (is_same(data, data->actual + i * size, data->expected + i * size))
            continue;
        wrong_count++;
        if ((!reported || data->origins[i].note != reported) && report_count++ < MAX_REPORTS)
            report(data, position, i);
        reported = data->origins[i].note;
    }
    if (wrong_count)
        print_message("  %zu of %zu elements are wrong\n", wrong_count, argument->count);
    return wrong_count == 0;
}

bool arrays_match(arrays *list) {
    bool is_match = true;
    for (size_t i = 0; i < list->count; i++) {
        case_role role = list->items[i].argument->role;
        if ((role == CASE_IN || role == CASE_OUT) && !array_matches(&list->items[i], i))
            is_match = false;
    }
    return is_match;
}
