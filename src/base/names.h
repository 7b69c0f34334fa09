/* Interns strings as dense indices, so that a typed array can hold what each name means. */
#ifndef RUNNEL_BASE_NAMES_H
#define RUNNEL_BASE_NAMES_H

#include "base/arena.h"

#include <stdbool.h>

typedef struct name_entry {
    const char *string; /* a terminated copy */
    uint32_t length, hash;
} name_entry;

/* All zero is empty. Indices count from 0 in order of arrival. */
typedef struct name_table {
    VEC(name_entry) entries;
    uint32_t *slots; /* entry index + 1, or 0 */
    uint32_t slot_count;
} name_table;

uint32_t names_intern(arena *memory, name_table *table, const char *bytes, size_t length);
bool names_find(const name_table *table, const char *bytes, size_t length, uint32_t *index);

#endif
