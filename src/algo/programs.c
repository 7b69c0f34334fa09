/* A device's store, and the programs in it. */
#include "algo/store.h"
#include "backends/helpers.h"
#include "base/embedded.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static void destroy(device_attachment *attachment) {
    algo_store *store = (algo_store *)attachment;
    algo_store_free_idle(store);
    for (size_t i = 0; i < STORE_BUCKETS; i++)
        for (stored_program *entry = store->programs[i], *next = NULL; entry; entry = next) {
            next = entry->next;
            device_remember_reference(store->device);
            rn_program_release(entry->program);
            free(entry);
        }
    pthread_mutex_destroy(&store->lock);
    free(store);
}

/* A schedule that the device cannot run is not taken from the setting. */
static algo_schedule choose_schedule(const rn_device_info *info) {
    const uint32_t look_back_needs = RN_FEATURE_SUBGROUPS | RN_FEATURE_ATOMICS_64;
    const char *setting = setting_text("RUNNEL_SCHEDULE");
    const char *wanted = setting                                   ? setting
                         : info->features & RN_FEATURE_HOST_MEMORY ? "chunks"
                                                                   : "look-back";
    if (!(info->features & RN_FEATURE_COMPUTE) || strcmp(wanted, "gathers") == 0)
        return ALGO_GATHERS;
    if (strcmp(wanted, "chunks") == 0)
        return ALGO_CHUNKS;
    return strcmp(wanted, "look-back") == 0 && (info->features & look_back_needs) == look_back_needs
               ? ALGO_LOOK_BACK
               : ALGO_TILES;
}

algo_schedule algo_schedule_of(rn_device *device) {
    const algo_store *store = algo_store_of(device);
    return store ? store->schedule : choose_schedule(rn_device_describe(device));
}

algo_store *algo_store_of(rn_device *device) {
    if (device_attached(device))
        return (algo_store *)device_attached(device);
    algo_store *store = calloc(1, sizeof *store);
    if (!store)
        return NULL;
    store->attachment.destroy = destroy;
    store->device = device;
    store->schedule = choose_schedule(rn_device_describe(device));
    store->tuning = algo_default_tuning(store->schedule, device);
    pthread_mutex_init(&store->lock, NULL);
    if (!device_attach(device, &store->attachment))
        destroy(&store->attachment);
    return (algo_store *)device_attached(device);
}

rn_program *algo_program_find(rn_device *device, algo_key key) {
    const algo_store *store = algo_store_of(device);
    const stored_program *entry = store ? store->programs[key.words[0] % STORE_BUCKETS] : NULL;
    while (entry && memcmp(&entry->key, &key, sizeof key) != 0)
        entry = entry->next;
    return entry && !program_is_starved(entry->program) ? entry->program : NULL;
}

static rn_status create(rn_device *device, rn_source source, rn_program **program) {
    size_t count = source.header_count;
    for (const source_file *file = embedded_files; file->name; file++)
        count++;
    rn_header *headers = calloc(count + 1, sizeof *headers);
    if (!headers)
        return OUT_OF_HOST_MEMORY();
    for (size_t i = 0; i < source.header_count; i++)
        headers[i] = source.headers[i];
    for (const source_file *file = embedded_files; file->name; file++)
        headers[source.header_count++] = (rn_header){file->name, file->bytes, file->length};
    source.headers = headers;
    source.is_sealed = true;
    const rn_status status = rn_program_create(device, &source, 1, program);
    free(headers);
    return status;
}

/* Two threads may add the same program; then the later one is found from there on. */
rn_status algo_program_add(rn_device *device, algo_key key, const rn_source *source,
                           rn_program **program) {
    algo_store *store = algo_store_of(device);
    stored_program *entry = store ? malloc(sizeof *entry) : NULL;
    const rn_status status = entry ? create(device, *source, program) : OUT_OF_HOST_MEMORY();
    if (status != RN_OK) {
        free(entry);
        return status;
    }
    device_forget_reference(device);
    stored_program *_Atomic *bucket = &store->programs[key.words[0] % STORE_BUCKETS];
    *entry = (stored_program){key, *program, *bucket};
    while (!atomic_compare_exchange_weak(bucket, &entry->next, entry))
        continue;
    return RN_OK;
}

algo_key algo_key_add(algo_key key, const void *bytes, size_t size_bytes) {
    const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes, size_bytes, key.words[0]);
    return (algo_key){{hash.low64 ^ key.words[1], hash.high64}};
}

rn_status algo_kernel(rn_device *device, const char *file, const char *const *defines,
                      size_t define_count, const char *name, rn_kernel **kernel) {
    algo_key key = algo_key_add((algo_key){{0}}, file, strlen(file));
    for (size_t i = 0; i < define_count; i++)
        key = algo_key_add(key, defines[i], strlen(defines[i]));
    rn_program *program = algo_program_find(device, key);
    if (!program) {
        const rn_source source = {.name = file,
                                  .text = embedded_find(file)->bytes,
                                  .defines = defines,
                                  .define_count = define_count};
        TRY(algo_program_add(device, key, &source, &program));
    }
    return rn_program_find_kernel(program, name, kernel);
}
