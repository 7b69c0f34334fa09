/* The product that Runnel and cuBLAS both compute: its inputs, its check and its report. */
#ifndef RUNNEL_BENCH_MATMUL_PROBLEM_H
#define RUNNEL_BENCH_MATMUL_PROBLEM_H

#include "stopwatch.h"

#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    DEFAULT_SIZE = 4096,
    MAX_SIZE = 16384,
    TURNS = 7,
    LAUNCHES_A_TURN = 5,
    CHECKED_ELEMENTS = 4096,
};

static inline size_t problem_size(const char *text) {
    const size_t size = text ? strtoul(text, NULL, 10) : DEFAULT_SIZE;
    if (!size || size % 8 || size > MAX_SIZE)
        errx(EXIT_FAILURE, "the size must be a multiple of 8, up to %d", MAX_SIZE);
    return size;
}

static inline uint64_t problem_hash(uint64_t index) {
    index = (index + 1) * 0x9e3779b97f4a7c15U;
    return (index ^ index >> 29) * 0xbf58476d1ce4e5b9U >> 32;
}

/* Halves of either sign, from 1 up to 2. A GPU is slower on random bits, which take more power. */
static inline uint16_t problem_bits(size_t index) {
    return (uint16_t)((problem_hash(index) & 0x83ff) | 0x3c00);
}

static inline double problem_value(size_t index) {
    const uint16_t bits = problem_bits(index);
    return (bits >> 15 ? -1 : 1) * (1 + (bits & 0x3ff) / 1024.0);
}

/* a, and then b. The caller frees them. */
static inline uint16_t *problem_inputs(size_t size) {
    uint16_t *halves = (uint16_t *)malloc(2 * size * size * sizeof *halves);
    if (!halves)
        err(EXIT_FAILURE, "malloc");
    for (size_t i = 0; i < 2 * size * size; i++)
        halves[i] = problem_bits(i);
    return halves;
}

/* Exits if a sample of the product is wrong. `seconds` has a launch's time in each turn. */
static inline void problem_report(const char *name, size_t size, const float *c, double *seconds) {
    for (size_t i = 0; i < CHECKED_ELEMENTS; i++) {
        const size_t at = (i ? problem_hash(i) : size * size - 1) % (size * size);
        double sum = 0;
        for (size_t k = 0; k < size; k++)
            sum +=
                problem_value(at / size * size + k) * problem_value((size + k) * size + at % size);
        const double error = c[at] - sum, bound = 4e-6 * (double)size;
        if (!(error <= bound && -error <= bound))
            errx(EXIT_FAILURE, "%s: element %zu is %g, not %g", name, at, c[at], sum);
    }
    const double typical = median(seconds, TURNS);
    printf("%-10s %5zu  %10.4f ms  %8.3f TFLOP/s\n", name, size, typical * 1e3,
           2e-12 * (double)(size * size * size) / typical);
}

#endif
