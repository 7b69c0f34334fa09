/* What a kernel's launches have measured, in memory and as one entry of the cache. The list only
 * grows, so a launch reads it without a lock. */
#include "runtime/modes.h"

#include <stdlib.h>
#include <string.h>

/* All that the times depend on, but for Runnel's own build. */
typedef struct timing_facts {
    uint64_t digest[2];
    file_identity driver;
    compiler_abilities abilities;
    uint32_t kernel;
} timing_facts;

/* A cache entry. */
typedef struct timing_list {
    rn_mode_timing *items;
    size_t count;
} timing_list;

static cache_key key_of(const rn_kernel *kernel) {
    const backend_device *device = kernel->program->device->native;
    timing_facts facts;
    memset(&facts, 0, sizeof facts);
    front_digest(compiler_front(kernel->program->unit), facts.digest);
    facts.driver = device->compiler;
    facts.abilities = device->abilities;
    facts.kernel = kernel->index;
    return cache_make_key(&facts, sizeof facts);
}

/* The caller frees the items. */
static timing_list load(const rn_kernel *kernel) {
    backend_binary entry = {0};
    cache_load(&kernel->program->device->cache, key_of(kernel), &(compiler_plan){0}, &entry);
    return (timing_list){(rn_mode_timing *)entry.bytes, entry.size_bytes / sizeof(rn_mode_timing)};
}

static int compare_classes(const void *left, const void *right) {
    const rn_mode_timing *a = left, *b = right;
    if (a->min_elements != b->min_elements)
        return a->min_elements < b->min_elements ? -1 : 1;
    if (a->min_results != b->min_results)
        return a->min_results < b->min_results ? -1 : 1;
    return a->is_irregular - b->is_irregular;
}

static mode_record *find(const rn_kernel *kernel, const rn_mode_timing *timing) {
    mode_record *record = kernel->mode_records;
    while (record && compare_classes(&record->timing, timing) != 0)
        record = record->next;
    return record;
}

/* With the kernel's lock. */
static rn_status add(rn_kernel *kernel, const rn_mode_timing *timing, bool is_measured) {
    if (find(kernel, timing))
        return RN_OK;
    mode_record *record = malloc(sizeof *record);
    if (!record)
        return OUT_OF_HOST_MEMORY();
    *record = (mode_record){kernel->mode_records, *timing, is_measured, is_measured, 0};
    kernel->mode_records = record;
    return RN_OK;
}

/* Takes in what other programs and processes have measured, and then `class` if it is not null. */
static rn_status catch_up(rn_kernel *kernel, const rn_mode_timing *class) {
    const timing_list cached = load(kernel);
    rn_status status = RN_OK;
    pthread_mutex_lock(&kernel->lock);
    for (size_t i = 0; status == RN_OK && i < cached.count; i++)
        status = add(kernel, &cached.items[i], true);
    if (status == RN_OK && class)
        status = add(kernel, class, false);
    pthread_mutex_unlock(&kernel->lock);
    free(cached.items);
    return status;
}

rn_status mode_records_find(rn_kernel *kernel, const rn_mode_timing *timing, mode_record **record) {
    *record = find(kernel, timing);
    if (*record)
        return RN_OK;
    TRY(catch_up(kernel, timing));
    *record = find(kernel, timing);
    return RN_OK;
}

void mode_records_save(rn_kernel *kernel, const mode_record *added) {
    const timing_list cached = load(kernel);
    rn_mode_timing *items = reallocarray(cached.items, cached.count + 1, sizeof *items);
    if (!items) {
        free(cached.items);
        return;
    }
    size_t at = 0;
    while (at < cached.count && compare_classes(&items[at], &added->timing) != 0)
        at++;
    items[at] = added->timing;
    const backend_binary entry = {(unsigned char *)items,
                                  greatest(cached.count, at + 1) * sizeof *items};
    cache_store(&kernel->program->device->cache, key_of(kernel), &(compiler_plan){0}, &entry);
    free(items);
}

void mode_records_drop(rn_kernel *kernel) {
    for (mode_record *record = kernel->mode_records, *next = NULL; record; record = next) {
        next = record->next;
        free(record);
    }
}

size_t rn_kernel_mode_timings(rn_kernel *kernel, rn_mode_timing *timings, size_t capacity) {
    if (!kernel || !kernel->program->device || !kernel->program->device->api->modes)
        return 0;
    catch_up(kernel, NULL);
    size_t count = 0;
    for (const mode_record *record = kernel->mode_records; record; record = record->next) {
        if (!record->is_measured)
            continue;
        if (timings && count < capacity)
            timings[count] = record->timing;
        count++;
    }
    if (timings)
        qsort(timings, least(count, capacity), sizeof *timings, compare_classes);
    return count;
}
