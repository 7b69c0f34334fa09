/* Remembers who last wrote and read each piece of memory, to find races and unset local memory. */
#include "check/machine.h"

#include <inttypes.h>

enum {
    PAGE_CELLS = 1024,
    BUCKETS = 1 << 14
};

typedef struct visit {
    uint64_t serial, time; /* no item has the serial 0 */
    const ir_node *access;
} visit;

typedef struct cell {
    visit write, read;
} cell;

struct shadow_page {
    shadow_page *next;
    uint64_t number;
    cell cells[PAGE_CELLS];
};

static cell *cell_of(machine *m, uint64_t grain) {
    if (!m->shadow)
        m->shadow = ARENA_ARRAY(&m->memory, shadow_page *, BUCKETS);
    shadow_page **page = &m->shadow[grain / PAGE_CELLS % BUCKETS];
    while (*page && (*page)->number != grain / PAGE_CELLS)
        page = &(*page)->next;
    if (!*page) {
        *page = ARENA_NEW(&m->memory, shadow_page);
        (*page)->number = grain / PAGE_CELLS;
    }
    return &(*page)->cells[grain % PAGE_CELLS];
}

static bool are_in_one_group(const machine *m, uint64_t a, uint64_t b) {
    return a && (a - 1) / m->group_items == (b - 1) / m->group_items;
}

static uint64_t subgroup_of(const machine *m, uint64_t serial) {
    return (serial - 1) % m->group_items / COMPILER_SUBGROUP_ITEMS;
}

static bool is_ordered(const machine *m, visit before, uint64_t serial) {
    if (!before.serial || before.serial == serial)
        return true;
    const uint64_t subgroup = subgroup_of(m, serial);
    const bool have_met =
        before.time < m->barrier_time ||
        (subgroup_of(m, before.serial) == subgroup && before.time < m->subgroup_times[subgroup]);
    return are_in_one_group(m, before.serial, serial) && have_met;
}

static bool is_atomic(const ir_node *access) {
    return access->op == IR_ATOMIC || access->access.is_volatile;
}

static void check_order(machine *m, const item *self, touch now, visit before, const char *verb) {
    if (m->code->has_fences || is_ordered(m, before, self->serial))
        return;
    source_fail(&m->memory, m->code->places[now.access->id], RN_ERROR_CHECK,
                "race: %s %s offset %" PRIu64 " of '%s', which %s %s at line %u%s",
                item_name(m, self->serial), now.writes ? "writes" : "reads",
                now.address - now.target->start, now.target->name, item_name(m, before.serial),
                verb, source_line(m->code->places[before.access->id]),
                m->launch->uses_groups && are_in_one_group(m, before.serial, self->serial)
                    ? ", with no barrier between"
                    : "");
}

static bool only_overwrites(const ir_node *access) {
    return access->op == IR_STORE ||
           (access->op == IR_ATOMIC && access->access.atomic == IR_ATOMIC_STORE);
}

/* One side of a race is a plain store. Items may all store the same value. */
static void touch_cell(machine *m, const item *self, touch now, cell *piece) {
    if (now.target->space == IR_LOCAL && !are_in_one_group(m, piece->write.serial, self->serial)) {
        if (!only_overwrites(now.access))
            source_fail(&m->memory, m->code->places[now.access->id], RN_ERROR_CHECK,
                        "unset local memory: %s reads offset %" PRIu64
                        " of '%s', which its group has not written",
                        item_name(m, self->serial), now.address - now.target->start,
                        now.target->name);
        *piece = (cell){0};
    }
    const bool is_plain_store = now.writes && !is_atomic(now.access);
    const bool follows_plain_store = piece->write.serial && !is_atomic(piece->write.access);
    if ((is_plain_store || follows_plain_store) && (!now.writes || now.changes))
        check_order(m, self, now, piece->write, "wrote");
    if (is_plain_store)
        check_order(m, self, now, piece->read, "read");
    visit *last = now.writes ? &piece->write : &piece->read;
    if (now.writes || is_ordered(m, *last, self->serial))
        *last = (visit){self->serial, m->clock, now.access};
}

void shadow_touch(machine *m, const item *self, touch now) {
    const uint32_t grain_bytes = m->code->grain_bytes;
    for (uint64_t at = now.address; at < now.address + now.size_bytes; at += grain_bytes)
        touch_cell(m, self, now, cell_of(m, at / grain_bytes));
}
