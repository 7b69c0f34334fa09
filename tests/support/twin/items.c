/* Runs a launch of a plain C kernel. Each item of a group has its own stack, and runs until it ends
 * or has to wait for the others. */
#include "support/twin/items.h"

#include "support/test.h"

#include <ucontext.h>

enum {
    MAX_GROUP_ITEMS = 1024,
    STACK_BYTES = 64 << 10
};

typedef enum item_state {
    ITEM_NEW,
    ITEM_READY,
    ITEM_AT_EXCHANGE,
    ITEM_AT_BARRIER,
    ITEM_DONE,
} item_state;

typedef struct item {
    case_item seen;
    item_state state;
    uint64_t offered;
    ucontext_t context;
} item;

/* One object for all, since a context's function and the kernel's calls take no argument. */
static struct {
    case_file *file;
    const case_entry *entry;
    const case_launch *launch;
    arrays *data;
    item items[MAX_GROUP_ITEMS];
    item *running;
    uint64_t exchanged[CASE_MAX_SUBGROUP_ITEMS];
    uint64_t active;
    ucontext_t scheduler;
    _Alignas(64) unsigned char stacks[MAX_GROUP_ITEMS][STACK_BYTES];
} group;

static void suspend(item_state state) {
    group.running->state = state;
    swapcontext(&group.running->context, &group.scheduler);
}

static void wait_for_group(void) {
    suspend(ITEM_AT_BARRIER);
}

static const uint64_t *exchange(uint64_t value, uint64_t *active) {
    group.running->offered = value;
    suspend(ITEM_AT_EXCHANGE);
    *active = group.active;
    return group.exchanged;
}

static void note(const void *address, const case_note *source) {
    const case_item *seen = &group.running->seen;
    size_t position = 0;
    for (size_t axis = 3; axis-- > 0;)
        position = position * group.launch->global_size[axis] +
                   seen->group_id[axis] * group.launch->local_size[axis] + seen->local_id[axis];
    arrays_note(group.data, address, (array_origin){source, position});
}

static void make_current(item *next) {
    group.running = next;
    group.file->item = &next->seen;
}

static void run_item(void) {
    group.entry->run_item(group.launch);
    group.running->state = ITEM_DONE;
}

static void resume(item *next) {
    if (next->state == ITEM_NEW) {
        getcontext(&next->context);
        next->context.uc_stack.ss_sp = group.stacks[next - group.items];
        next->context.uc_stack.ss_size = STACK_BYTES;
        next->context.uc_link = &group.scheduler;
        makecontext(&next->context, run_item, 0);
    }
    make_current(next);
    swapcontext(&group.scheduler, &next->context);
}

/* Until each item is done or at a barrier. */
static void run_subgroup(item *items, size_t count) {
    do {
        for (size_t i = 0; i < count; i++)
            if (items[i].state == ITEM_NEW || items[i].state == ITEM_READY)
                resume(&items[i]);
        group.active = 0;
        for (size_t i = 0; i < count; i++) {
            if (items[i].state == ITEM_AT_EXCHANGE) {
                group.active |= 1ULL << i;
                group.exchanged[i] = items[i].offered;
                items[i].state = ITEM_READY;
            }
        }
    } while (group.active);
}

static void run_group(size_t count) {
    const size_t size = group.file->subgroup_items;
    for (bool is_waiting = true; is_waiting;) {
        for (size_t first = 0; first < count; first += size)
            run_subgroup(group.items + first, count - first < size ? count - first : size);
        is_waiting = false;
        for (size_t i = 0; i < count; i++) {
            if (group.items[i].state == ITEM_AT_BARRIER) {
                group.items[i].state = ITEM_READY;
                is_waiting = true;
            }
        }
    }
}

static void prepare_item(size_t group_index, size_t local_index) {
    const case_launch *launch = group.launch;
    item *next = &group.items[local_index];
    next->state = ITEM_NEW;
    next->seen = (case_item){launch, .local_index = local_index, wait_for_group, exchange, note};
    for (size_t axis = 0; axis < 3; axis++) {
        size_t group_count = launch->global_size[axis] / launch->local_size[axis];
        next->seen.group_id[axis] = group_index % group_count;
        next->seen.local_id[axis] = local_index % launch->local_size[axis];
        group_index /= group_count;
        local_index /= launch->local_size[axis];
    }
}

void items_run(case_file *file, const case_entry *entry, const case_launch *launch, arrays *data) {
    assert_true(launch->group_items <= MAX_GROUP_ITEMS);
    group.file = file;
    group.entry = entry;
    group.launch = launch;
    group.data = data;
    for (size_t index = 0; index < launch->items / launch->group_items; index++) {
        for (size_t i = 0; i < launch->group_items; i++)
            prepare_item(index, i);
        if (launch->has_local_size) {
            run_group(launch->group_items);
        } else { /* such a kernel never waits */
            make_current(group.items);
            run_item();
        }
    }
}
