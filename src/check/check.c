/* Prepares a kernel, and takes a launch's items in turn. */
#include "check/check.h"

#include "check/machine.h"

#include <pthread.h>
#include <stdlib.h>

/* The loop around `node` that is at this depth, or null. */
static const ir_node *loop_around(const ir_node *node, uint32_t depth) {
    while (node && node->depth > depth)
        node = node->parent->owner;
    return node && node->op == IR_LOOP ? node : NULL;
}

/* Whether `a` is behind `b` on their way through the kernel. */
static bool is_behind(const machine *m, const item *a, const item *b) {
    for (uint32_t depth = 0; depth < a->next->depth; depth++) {
        const ir_node *loop = loop_around(a->next, depth);
        if (loop && loop == loop_around(b->next, depth) &&
            a->values[loop->id].bits != b->values[loop->id].bits)
            return a->values[loop->id].bits < b->values[loop->id].bits;
    }
    return m->code->order[a->next->id] < m->code->order[b->next->id];
}

/* Runs its items until all wait, and then those that are furthest behind together. False if all
 * are at a barrier or done. */
static bool advance_subgroup(machine *m, uint32_t index) {
    item *first = m->items + (size_t)index * COMPILER_SUBGROUP_ITEMS;
    const uint32_t count =
        (uint32_t)least(COMPILER_SUBGROUP_ITEMS, m->group_items - index * COMPILER_SUBGROUP_ITEMS);
    uint32_t members = 0;
    bool is_running = false;
    for (uint32_t i = 0; i < count; i++) {
        item_run(m, &first[i]);
        is_running |= first[i].state == ITEM_READY;
        if (first[i].state != ITEM_AT_SUBGROUP)
            continue;
        if (!members || is_behind(m, &first[i], &first[__builtin_ctz(members)]))
            members = 1U << i;
        else if (!is_behind(m, &first[__builtin_ctz(members)], &first[i]))
            members |= 1U << i;
    }
    if (members && !is_running) {
        m->subgroup_times[index] = ++m->clock;
        items_meet(m, first, members);
    }
    return members || is_running;
}

/* Items that have returned no longer count. False if all have. */
static bool pass_barrier(machine *m) {
    const item *leader = NULL;
    for (const item *self = m->items; self < m->items + m->group_items; self++) {
        leader = !leader && self->state == ITEM_AT_BARRIER ? self : leader;
        if (self->state == ITEM_AT_BARRIER &&
            (is_behind(m, self, leader) || is_behind(m, leader, self)))
            source_fail(&m->memory, m->code->places[leader->next->id], RN_ERROR_CHECK,
                        "divergent barrier: %s waits here, but %s waits at line %u%s",
                        item_name(m, leader->serial), item_name(m, self->serial),
                        source_line(m->code->places[self->next->id]),
                        self->next == leader->next ? ", on another trip of a loop" : "");
    }
    for (item *self = m->items; self < m->items + m->group_items; self++)
        if (self->state == ITEM_AT_BARRIER)
            *self = (item){self->serial, ITEM_READY, self->block, self->next->next, self->values};
    m->barrier_time = ++m->clock;
    return leader != NULL;
}

static void run_group(machine *m, uint64_t group) {
    const ir_block *body = &m->code->lowered.function->body;
    for (uint32_t i = 0; i < m->group_items; i++)
        m->items[i] = (item){group * m->group_items + i + 1, ITEM_READY, body, body->first,
                             m->items[i].values};
    for (bool is_running = true; is_running || pass_barrier(m);) {
        is_running = false;
        for (uint32_t index = 0; index < divide_up(m->group_items, COMPILER_SUBGROUP_ITEMS);
             index++)
            is_running |= advance_subgroup(m, index);
    }
}

static void run_groups(machine *m) {
    m->group_items = 1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        m->local_size[axis] = m->launch->uses_groups ? m->launch->grid.local_size[axis] : 1;
        m->group_count[axis] = m->launch->grid.end[axis];
        m->group_items *= (uint32_t)m->local_size[axis];
    }
    objects_create(m);
    for (uint64_t group = 0; group < m->group_count[0] * m->group_count[1] * m->group_count[2];
         group++)
        run_group(m, group);
}

static void survey(check_code *self) {
    arena *memory = &self->lowered.memory;
    const ir_function *function = self->lowered.function;
    self->places = ARENA_ARRAY(memory, source_place, function->node_count);
    self->order = ARENA_ARRAY(memory, uint32_t, function->node_count);
    self->grain_bytes = sizeof(uint32_t);
    source_place place = self->lowered.place;
    uint32_t count = 0;
    IR_EACH_NESTED (node, &function->body) {
        self->places[node->id] = place = source_is_users(node->place) ? *node->place : place;
        self->order[node->id] = count++;
        self->has_fences |= node->op == IR_FENCE && node->fence != IR_FENCE_SUBGROUP;
        if (ir_is_access(node) &&
            (node->access.space == IR_GLOBAL || node->access.space == IR_LOCAL))
            self->grain_bytes =
                (uint32_t)least(least(self->grain_bytes, node->access.align_bytes),
                                ir_kind_bytes(ir_access_values(node).items[0]->type.kind));
    }
}

/* A finding, or a lack of memory, comes back through the arena's trap. */
static rn_status trapped(arena *memory, check_code *code, machine *m) {
    jmp_buf trap;
    memory->trap = &trap;
    if (!setjmp(trap))
        m ? run_groups(m) : survey(code);
    memory->trap = NULL;
    return memory->status;
}

static rn_status launch_checked(backend_device *device, backend_queue *queue, backend_code *code,
                                const backend_launch *launch) {
    (void)device, (void)queue;
    machine m = {.code = (check_code *)code, .launch = launch};
    const rn_status status = trapped(&m.memory, NULL, &m);
    arena_free(&m.memory);
    return status;
}

static void unload(backend_device *device, backend_code *code) {
    (void)device;
    arena_free(&((check_code *)code)->lowered.memory);
    free(code);
}

rn_status check_load(compiler_unit *unit, uint32_t kernel, const backend_device *device,
                     backend_code **code) {
    check_code *self = calloc(1, sizeof *self);
    if (!self)
        return OUT_OF_HOST_MEMORY();
    self->base.max_group_items = COMPILER_MAX_GROUP_ITEMS;
    rn_status status = compiler_lower(unit, kernel, device->target, &self->lowered);
    status = status == RN_OK ? trapped(&self->lowered.memory, self, NULL) : status;
    if (status == RN_OK)
        *code = &self->base;
    else
        unload(NULL, &self->base);
    return status;
}

static void forget_facts(const backend_launch *launch, compiler_variant *variant) {
    (void)launch;
    *variant = (compiler_variant){0};
}

static backend checking;

static void derive_backend(void) {
    checking = cpu_backend;
    checking.adjust_variant = forget_facts;
    checking.launch = launch_checked;
    checking.unload = unload;
}

const backend *check_backend(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, derive_backend);
    return &checking;
}
