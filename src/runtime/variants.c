/* A kernel's compiled variants: found in memory, among those built ahead of time or in the cache,
 * else built. The list only grows, so a launch reads it without a lock. */
#include "backends/float_mode.h"
#include "check/check.h"
#include "runtime/ahead.h"
#include "runtime/shelf.h"
#include "runtime/tuning.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_EXACT_VARIANTS = 8, /* later ones know neither the local size nor formats and samplers */
    MAX_VARIANTS = 16,      /* later launches take the generic one */
};

struct kernel_variant {
    variant_key key;
    kernel_variant *next;
    backend_code *code;
};

/* All that decides a binary, but for Runnel's own build. */
typedef struct binary_facts {
    code_facts code;
    file_identity compiler;
    char target[32];
} binary_facts;

rn_status kernel_analyze(rn_kernel *kernel) {
    if (kernel->is_analyzed)
        return RN_OK;
    rn_status status = RN_OK;
    pthread_mutex_lock(&kernel->lock);
    if (!kernel->is_analyzed) {
        const float_mode mode = float_mode_reset();
        status = compiler_kernel_traits(kernel->program->unit, kernel->index, &kernel->traits);
        float_mode_restore(mode);
        kernel->is_analyzed = status == RN_OK;
    }
    pthread_mutex_unlock(&kernel->lock);
    return status;
}

code_facts kernel_code_facts(const rn_kernel *kernel, const variant_key *variant) {
    code_facts facts = {.kernel = kernel->origin->index,
                        .flushes_subnormals = kernel->program->flushes_subnormals,
                        .variant = *variant};
    front_digest(compiler_front(kernel->program->unit), facts.digest);
    if (kernel->signature->form)
        facts.form = *kernel->signature->form;
    facts.variant.facts.device = kernel->program->device->native->abilities;
    return facts;
}

cache_key kernel_cache_key(const rn_kernel *kernel, const variant_key *variant) {
    const backend_device *device = kernel->program->device->native;
    binary_facts facts = {kernel_code_facts(kernel, variant), device->compiler, ""};
    snprintf(facts.target, sizeof facts.target, "%s", device->info.target);
    return cache_make_key(&facts, sizeof facts);
}

static rn_status dump_source(const rn_kernel *kernel, cache_key key,
                             const compiler_output *source) {
    const char *folder = setting_text("RUNNEL_DUMP_DIR");
    if (!folder)
        return RN_OK;
    const backend_device *device = kernel->program->device->native;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%.100s-%s-%08" PRIx32 ".%s", folder, kernel->info.name,
             device->info.target, (uint32_t)key.words[0],
             source->plan.fragments.pass_count                                       ? "frag"
             : device->target == COMPILER_OPENCL                                     ? "cl"
             : device->target == COMPILER_CUDA                                       ? "cu"
             : device->target == COMPILER_GLSL || device->target == COMPILER_GLSL_ES ? "comp"
                                                                                     : "c");
    const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666);
    const rn_status status = file >= 0 && file_write_all(file, source->text, source->length)
                                 ? RN_OK
                                 : ERROR_SET(RN_ERROR_FILE, "RUNNEL_DUMP_DIR: cannot write %s: %s",
                                             path, strerror(errno));
    if (file >= 0)
        close(file);
    return status;
}

rn_status kernel_build(const rn_kernel *kernel, const variant_key *variant, compiler_plan *plan,
                       backend_binary *binary) {
    rn_device *device = kernel->program->device;
    compiler_output source = {0};
    compiler_variant facts = variant->facts;
    facts.device = device->native->abilities;
    facts.is_for_debugger = device->debugs;
    const compiler_target target = facts.is_fragment ? COMPILER_FRAGMENT : device->native->target;
    TRY(compiler_generate(kernel->program->unit, &kernel->index, 1, target, &facts, &source));
    *plan = source.plan;
    rn_status status = dump_source(kernel, kernel_cache_key(kernel, variant), &source);
    const backend_choices choices = {variant->fits_any_group, kernel->program->flushes_subnormals,
                                     facts.is_for_debugger};
    if (status == RN_OK)
        status = device->api->build(device->native, &source, choices, binary);
    free(source.text);
    return status;
}

static rn_status load(const rn_kernel *kernel, cache_key key, const compiler_plan *plan,
                      const backend_binary *binary, backend_code **code) {
    rn_device *device = kernel->program->device;
    char *entry = NULL;
    if (asprintf(&entry, COMPILER_ENTRY_PREFIX "%s", kernel->info.name) < 0)
        return OUT_OF_HOST_MEMORY();
    const rn_status status = device->api->load(device->native, binary, entry, code);
    free(entry);
    TRY(status);
    (*code)->plan = *plan;
    memcpy((*code)->cache_key, key.words, sizeof key.words);
    return RN_OK;
}

/* Frees the binary. */
static bool load_if_found(bool is_found, const rn_kernel *kernel, cache_key key,
                          const compiler_plan *plan, backend_binary *binary, backend_code **code) {
    const bool is_loaded = is_found && load(kernel, key, plan, binary, code) == RN_OK;
    free(binary->bytes);
    *binary = (backend_binary){0};
    return is_loaded;
}

static rn_status obtain(const rn_kernel *kernel, const variant_key *variant, backend_code **code) {
    const rn_device *device = kernel->program->device;
    if (device->checks)
        return check_load(kernel->program->unit, kernel->index, device->native, code);
    static const cache_folder no_cache; /* keys know nothing of lines and file names */
    const cache_folder *cache = device->debugs ? &no_cache : &device->cache;
    const cache_key key = kernel_cache_key(kernel, variant);
    compiler_plan plan = {0};
    backend_binary binary = {0};
    /* Code that was built on another architecture does not load. */
    if (ahead_find(kernel, &variant->facts, &plan, &binary) &&
        load(kernel, key, &plan, &binary, code) == RN_OK)
        return RN_OK;
    if (device->recorder) {
        TRY(shelf_record_kernel(kernel, variant, &plan, &binary));
        return load(kernel, key, &plan, &binary, code);
    }
    const bool dumps = setting_text("RUNNEL_DUMP_DIR") && !device->is_general;
    binary = (backend_binary){0};
    const bool is_shelved = !dumps && shelf_find(kernel, variant, &plan, &binary);
    if (load_if_found(is_shelved, kernel, key, &plan, &binary, code))
        return RN_OK;
    const bool is_cached = !dumps && cache_load(cache, key, &plan, &binary);
    if (load_if_found(is_cached, kernel, key, &plan, &binary, code))
        return RN_OK;
    rn_status status = kernel_build(kernel, variant, &plan, &binary);
    status = status == RN_OK ? load(kernel, key, &plan, &binary, code) : status;
    if (status == RN_OK)
        cache_store(cache, key, &plan, &binary);
    free(binary.bytes);
    return status;
}

static backend_code *find(const rn_kernel *kernel, const variant_key *key) {
    for (const kernel_variant *variant = kernel->variants; variant; variant = variant->next)
        if (memcmp(&variant->key, key, sizeof *key) == 0)
            return variant->code;
    return NULL;
}

/* If there is no code for `key` and no room for it either, asks for less. */
static backend_code *find_or_relax(const rn_kernel *kernel, variant_key *key) {
    const uint32_t count = kernel->variant_count;
    backend_code *code = find(kernel, key);
    if (!code && count >= MAX_EXACT_VARIANTS) {
        memset(key->facts.local_size, 0, sizeof key->facts.local_size);
        memset(key->facts.known_words, 0, sizeof key->facts.known_words);
        key->facts.round_values = key->facts.known_count = key->facts.dynamic_local_bytes = 0;
        code = find(kernel, key);
    }
    if (!code && (count >= MAX_VARIANTS || setting_text("RUNNEL_UNSPECIALISED"))) {
        key->facts = (compiler_variant){.is_fragment = key->facts.is_fragment};
        code = find(kernel, key);
    }
    return code;
}

static rn_status add(rn_kernel *kernel, const variant_key *key, backend_code **code) {
    kernel_variant *variant = malloc(sizeof *variant);
    const rn_status status = variant ? obtain(kernel, key, code) : OUT_OF_HOST_MEMORY();
    if (status != RN_OK) {
        free(variant);
        return status;
    }
    *variant = (kernel_variant){*key, kernel->variants, *code};
    kernel->variants = variant;
    /* Tuning has a limit of its own. */
    kernel->variant_count += key->facts.lanes == kernel->program->device->forced_lanes;
    return RN_OK;
}

static rn_status find_or_add(rn_kernel *kernel, variant_key key, backend_code **code) {
    *code = find_or_relax(kernel, &key);
    if (*code)
        return RN_OK;
    pthread_mutex_lock(&kernel->lock);
    *code = find_or_relax(kernel, &key);
    const float_mode mode = float_mode_reset();
    const rn_status status = *code ? RN_OK : add(kernel, &key, code);
    float_mode_restore(mode);
    pthread_mutex_unlock(&kernel->lock);
    return status;
}

rn_status kernel_find_code(rn_kernel *kernel, const compiler_variant *facts, uint64_t group_items,
                           backend_code **code) {
    TRY(find_or_add(kernel, (variant_key){*facts, false}, code));
    if (group_items <= (*code)->max_group_items)
        return RN_OK;
    return find_or_add(kernel, (variant_key){*facts, true}, code);
}

rn_status kernel_specialise(const rn_kernel *kernel, backend_code *code,
                            const backend_launch *launch) {
    const rn_device *device = kernel->program->device;
    if (!device->api->specialise)
        return RN_OK;
    backend_binary renewed = {0};
    TRY(device->api->specialise(device->native, code, launch, &renewed));
    if (renewed.bytes)
        cache_store(&device->cache, (cache_key){{code->cache_key[0], code->cache_key[1]}},
                    &code->plan, &renewed);
    free(renewed.bytes);
    return RN_OK;
}

void kernel_drop_variants(rn_kernel *kernel) {
    tuning_drop(kernel);
    rn_device *device = kernel->program->device;
    for (kernel_variant *variant = kernel->variants, *next = NULL; variant; variant = next) {
        next = variant->next;
        device->api->unload(device->native, variant->code);
        free(variant);
    }
}

rn_status rn_kernel_analyze(rn_kernel *kernel, rn_kernel_needs *needs) {
    REQUIRE_GIVEN(kernel);
    REQUIRE_GIVEN(needs);
    TRY(kernel_analyze(kernel));
    *needs = (rn_kernel_needs){.local_bytes = kernel->traits.local_bytes,
                               .uses_groups = kernel->traits.uses_groups,
                               .uses_printf = kernel->traits.uses_printf,
                               .rank = kernel->traits.rank};
    return RN_OK;
}
