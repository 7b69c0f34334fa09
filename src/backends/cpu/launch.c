/* Divides a launch among threads. Its unit is a group, or one vector of work-items; units are
 * numbered with x fastest, and a thread runs a range of them as a few boxes. */
#include "backends/cpu/cpu.h"
#include "backends/float_mode.h"

#include <stdatomic.h>

enum {
    SHARE_NS = 1200, /* the least work that is worth a thread */
    CHUNK_NS = 2000, /* the least that is worth taking separately */
    MAX_CHUNKS_PER_THREAD = 32,
    PROBE_FRACTION = 16,
    PROBE_OVERHEAD_NS = 40, /* reading the clock and entering the kernel */
    LINE_ITEMS = 64,        /* chunks that start at multiples of this share no cache line */
};

#define NS_PER_INSTRUCTION 0.3F

typedef struct schedule {
    const backend_launch *launch;
    compiler_cpu_entry *entry;
    uint64_t step[3];  /* a unit's size, as `begin` and `end` count */
    uint64_t units[3]; /* along each axis */
    uint64_t unit_count;
    uint64_t strip_items;             /* not zero: a box is run in upright strips this wide */
    uint64_t first_unit, chunk_units; /* what the pool runs */
} schedule;

void cpu_adjust_variant(const backend_launch *launch, compiler_variant *variant) {
    (void)launch;
    variant->is_aligned = variant->has_no_offset = false;
}

static schedule divide(const cpu_code *code, const backend_launch *launch) {
    schedule self = {.launch = launch, .entry = code->entry, .step = {1, 1, 1}};
    for (int axis = 0; axis < 3; axis++)
        self.units[axis] = launch->grid.end[axis];
    const compiler_plan *plan = &code->base.plan;
    if (!launch->uses_groups && plan->lanes > 1) {
        self.step[plan->lane_axis] = plan->lanes;
        self.units[plan->lane_axis] = divide_up(self.units[plan->lane_axis], plan->lanes);
    }
    if (!launch->uses_groups && plan->wants_squares)
        self.strip_items = round_up(LINE_ITEMS, self.step[0]);
    self.unit_count = self.units[0] * self.units[1] * self.units[2];
    return self;
}

static void enter(const schedule *self, const kernel_launch *box, unsigned char *scratch) {
    if (!self->launch->flushes_subnormals) {
        self->entry(self->launch->arguments, box, scratch);
        return;
    }
    const float_mode mode = float_mode_flush();
    self->entry(self->launch->arguments, box, scratch);
    float_mode_restore(mode);
}

/* Runs the largest box that starts at `first` and ends by `end`; returns its units. */
static uint64_t run_box(const schedule *self, uint64_t first, uint64_t end,
                        unsigned char *scratch) {
    kernel_launch box = self->launch->grid;
    uint64_t box_units = 1, position = first;
    bool can_grow = true; /* the box spans every earlier axis */
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t units = self->units[axis];
        if (units == 1)
            continue;
        const uint64_t at = position % units;
        const uint64_t count = can_grow ? least(units - at, (end - first) / box_units) : 1;
        box.begin[axis] = at * self->step[axis];
        box.end[axis] = least((at + count) * self->step[axis], box.end[axis]);
        box_units *= count;
        can_grow &= count == units;
        position /= units;
    }
    const uint64_t row_end = box.end[0],
                   strip = box.end[1] - box.begin[1] > 1 ? self->strip_items : 0;
    for (; box.begin[0] < row_end; box.begin[0] = box.end[0]) {
        box.end[0] = strip ? least(box.begin[0] + strip, row_end) : row_end;
        enter(self, &box, scratch);
    }
    return box_units;
}

static void run_range(const schedule *self, uint64_t first, uint64_t end, unsigned char *scratch) {
    while (first < end)
        first += run_box(self, first, end, scratch);
}

static void run_chunk(const void *context, uint32_t chunk, unsigned char *scratch) {
    const schedule *self = context;
    const uint64_t first = self->first_unit + chunk * self->chunk_units;
    run_range(self, first, least(first + self->chunk_units, self->unit_count), scratch);
}

/* About `wanted` units, in whole rows or whole cache lines where it is that many. */
static uint64_t tidy_units(const schedule *self, uint64_t wanted) {
    const uint64_t line_units = divide_up(LINE_ITEMS, self->step[0]);
    if (wanted >= self->units[0])
        return wanted - wanted % self->units[0];
    return wanted > line_units ? wanted - wanted % line_units : greatest(wanted, 1);
}

/* A power of two, so that small changes in timing do not move work between threads. */
static uint64_t portions(float total_ns, float portion_ns, uint64_t most) {
    uint64_t count = 1;
    while (count < most && (float)(2 * count) * portion_ns <= total_ns)
        count *= 2;
    return least(count, most);
}

/* Runs the units from `first_unit` on; returns one thread's time for a unit. */
static float run_shared(cpu_device *device, schedule *self, float unit_ns, unsigned char *scratch,
                        size_t scratch_bytes) {
    const uint64_t units = self->unit_count - self->first_unit;
    const float total_ns = unit_ns * (float)units;
    const uint64_t threads = portions(total_ns, SHARE_NS, device->base.info.compute_units);
    const uint64_t chunks =
        threads * portions(total_ns / (float)threads, CHUNK_NS, MAX_CHUNKS_PER_THREAD);
    self->chunk_units = tidy_units(self, divide_up(units, chunks));
    const pool_work work = {
        .run = run_chunk,
        .context = self,
        .chunk_count = (uint32_t)divide_up(units, self->chunk_units),
        .thread_count = (uint32_t)threads,
        .scratch_bytes = scratch_bytes,
    };
    const pool_effort effort = pool_run(device->threads, &work, scratch);
    if (effort.chunk_count == 0)
        return unit_ns;
    return (float)effort.time_ns / (float)least(effort.chunk_count * self->chunk_units, units);
}

/* A launch that looks small may not be, as when an argument bounds a loop, so its first units are
 * timed before the rest is left to one thread. Returns the time for a unit. */
static float run_probe(schedule *self, unsigned char *scratch) {
    self->first_unit = tidy_units(self, self->unit_count / PROBE_FRACTION);
    const uint64_t start_ns = pool_now_ns();
    run_range(self, 0, self->first_unit, scratch);
    const uint64_t time_ns = pool_now_ns() - start_ns;
    return time_ns > PROBE_OVERHEAD_NS
               ? (float)(time_ns - PROBE_OVERHEAD_NS) / (float)self->first_unit
               : 0;
}

static bool is_worth_sharing(const schedule *self, float unit_ns) {
    return unit_ns * (float)(self->unit_count - self->first_unit) >= 2 * SHARE_NS;
}

rn_status cpu_launch(backend_device *device, backend_queue *queue, backend_code *code,
                     const backend_launch *launch) {
    (void)queue;
    cpu_code *own = (cpu_code *)code;
    const size_t scratch_bytes = code->plan.scratch_bytes + launch->dynamic_local_bytes;
    unsigned char *scratch = pool_scratch(scratch_bytes);
    if (!scratch)
        return OUT_OF_HOST_MEMORY();
    schedule self = divide(own, launch);
    if (self.unit_count == 1 || device->info.compute_units == 1) {
        enter(&self, &launch->grid, scratch);
        return RN_OK;
    }

    const float unit_items = (float)launch->item_count / (float)self.unit_count;
    float item_ns = atomic_load_explicit(&own->item_ns, memory_order_relaxed);
    if (item_ns == 0)
        item_ns =
            (float)code->plan.item_cost * NS_PER_INSTRUCTION / (float)greatest(code->plan.lanes, 1);
    float unit_ns = item_ns * unit_items;
    if (!is_worth_sharing(&self, unit_ns))
        unit_ns = run_probe(&self, scratch);
    if (!is_worth_sharing(&self, unit_ns)) {
        run_range(&self, self.first_unit, self.unit_count, scratch);
        return RN_OK;
    }
    unit_ns = run_shared(cpu_device_of(device), &self, unit_ns, scratch, scratch_bytes);
    atomic_store_explicit(&own->item_ns, unit_ns / unit_items, memory_order_relaxed);
    return RN_OK;
}
