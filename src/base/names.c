#include "base/names.h"

#include <string.h>
#include <xxhash.h>

static uint32_t *find_slot(const name_table *table, name_entry key) {
    for (uint32_t at = key.hash;; at++) {
        uint32_t *slot = &table->slots[at & (table->slot_count - 1)];
        if (!*slot)
            return slot;
        const name_entry *entry = &table->entries.items[*slot - 1];
        if (entry->hash == key.hash && entry->length == key.length &&
            memcmp(entry->string, key.string, key.length) == 0)
            return slot;
    }
}

static name_entry make_key(const char *bytes, size_t length) {
    return (name_entry){bytes, (uint32_t)length, (uint32_t)XXH3_64bits(bytes, length)};
}

static void grow(arena *memory, name_table *table) {
    uint32_t slot_count = table->slot_count ? table->slot_count * 4 : 256;
    table->slots = ARENA_ARRAY(memory, uint32_t, slot_count);
    table->slot_count = slot_count;
    for (uint32_t i = 0; i < table->entries.count; i++)
        *find_slot(table, table->entries.items[i]) = i + 1;
}

uint32_t names_intern(arena *memory, name_table *table, const char *bytes, size_t length) {
    if (table->entries.count * 2 >= table->slot_count)
        grow(memory, table);
    name_entry key = make_key(bytes, length);
    uint32_t *slot = find_slot(table, key);
    if (!*slot) {
        key.string = arena_string(memory, bytes, length);
        VEC_PUSH(memory, &table->entries, key);
        *slot = table->entries.count;
    }
    return *slot - 1;
}

bool names_find(const name_table *table, const char *bytes, size_t length, uint32_t *index) {
    uint32_t slot = table->slots ? *find_slot(table, make_key(bytes, length)) : 0;
    *index = slot - 1;
    return slot != 0;
}
