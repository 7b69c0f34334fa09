/* Derives a random kernel from the grammar. */
#ifndef RUNNEL_TESTS_RANDOM_GENERATE_H
#define RUNNEL_TESTS_RANDOM_GENERATE_H

#include <stdbool.h>
#include <stdint.h>

enum {
    RECIPE_MAX_PARTS = 1 << 14
};

/* A kernel's parts are its bodies, statements and expressions, numbered in the order of the text.
 * Dropping one changes no other and leaves the kernel well defined. */
typedef struct recipe {
    uint64_t seed;
    bool is_dropped[RECIPE_MAX_PARTS];

    /* Set by generate_kernel(). */
    uint32_t part_count;
    uint32_t part_ends[RECIPE_MAX_PARTS]; /* the first part after each that is not inside it */
} recipe;

/* A twin file, which the caller frees. */
char *generate_kernel(recipe *plan);

#endif
