/* What the harness and a kernel file built as plain C tell each other. */
#ifndef RUNNEL_TESTS_TWIN_CASES_H
#define RUNNEL_TESTS_TWIN_CASES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CASE_MAX_ARGUMENTS = 16,
    CASE_MAX_SUBGROUP_ITEMS = 64
};

typedef struct case_launch {
    size_t global_size[3], local_size[3], global_offset[3]; /* sizes are 1 past the rank */
    size_t items, group_items;
    uint32_t rank;
    uint32_t index; /* among the case's launches */
    bool has_local_size;
} case_launch;

typedef enum case_role {
    CASE_END,
    CASE_VALUE,
    CASE_IN,    /* a buffer of seeded values, which the kernel may also write */
    CASE_OUT,   /* a buffer of one repeated byte */
    CASE_ALIAS, /* part of an earlier argument's buffer */
    CASE_LOCAL,
} case_role;

typedef struct case_argument {
    case_role role;
    size_t element_bytes, count;
    bool is_float;
    const void *value;
    void **address; /* where the plain C kernel finds its pointer */

    /* Options. */
    uint32_t below;    /* CASE_IN: whole numbers from 0 up to this, in place of any value */
    uint32_t ulps;     /* how far floats may be off */
    bool is_unordered; /* integers may come out in any order */
    size_t skew;       /* elements from an aligned address */
    size_t of, first;  /* CASE_ALIAS: the argument, and the element of it to start at */
} case_argument;

/* The source of an output value, for messages. */
typedef struct case_note {
    int line;
    const char *expression;
} case_note;

/* Takes a list that ends with CASE_END and lives until it returns. */
typedef void case_checker(void *context, const case_argument *arguments);

typedef struct case_entry {
    const char *kernel;
    const char *launches;
    void (*describe)(const case_launch *launch, case_checker *check, void *context);
    void (*run_item)(const case_launch *launch);
    struct case_entry *next;
} case_entry;

/* The running work-item, and what it may ask of the harness. */
typedef struct case_item {
    const case_launch *launch;
    size_t group_id[3], local_id[3], local_index;
    void (*wait_for_group)(void);
    /* Gives the values of the subgroup's active items, and a bit for each of those. */
    const uint64_t *(*exchange)(uint64_t value, uint64_t *active);
    void (*note)(const void *address, const case_note *note);
} case_item;

/* The symbol "twin_file" of the plain C build. */
typedef struct case_file {
    case_entry *first;
    const case_item *item;
    size_t subgroup_items; /* as on the device */
} case_file;

#endif
