/* Finds a kernel's code on its device's shelves. */
#include "runtime/shelf.h"
#include "runtime/ahead.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>
#include <zlib.h>

cache_key shelf_key(const rn_kernel *kernel, const variant_key *variant, compiler_target target) {
    code_facts facts = kernel_code_facts(kernel, variant);
    facts.variant.facts.bypasses_cache = false; /* or a huge input would need a compiler */
    const XXH128_hash_t hash = XXH3_128bits_withSeed(&facts, sizeof facts, target);
    return (cache_key){{hash.high64, hash.low64}};
}

/* The vectors of x86-64 before AVX2 make code several times as large, for few processors. */
static bool is_scalar(compiler_target target) {
    return target == COMPILER_C_GENERIC && AHEAD_HAS_TARGETS;
}

variant_key shelf_general_variant(const rn_kernel *kernel, compiler_target target) {
    variant_key general = {.facts.lanes = is_scalar(target)};
    if (kernel->traits.uses_groups)
        memcpy(general.facts.local_size, kernel->signature->required_local_size,
               sizeof general.facts.local_size);
    return general;
}

bool device_is_scalar(const rn_device *device) {
    return device->is_general && is_scalar(device->native->target);
}

rn_status program_record(rn_program *program) {
    if (program->device->recorder && program->device->is_general)
        for (uint32_t i = 0; i < program->kernel_count; i++)
            TRY(rn_kernel_compile(&program->kernels[i]));
    return RN_OK;
}

static size_t size_of(const shelf *self) {
    return (size_t)(self->end - self->bytes);
}

/* Zero for a shelf that this Runnel cannot use. */
static size_t count_entries(const shelf *self) {
    shelf_header header;
    if (size_of(self) < sizeof header)
        return 0;
    memcpy(&header, self->bytes, sizeof header);
    const size_t most = (size_of(self) - sizeof header) / sizeof(shelf_entry);
    return header.abi == ahead_abi() && header.entry_count <= most ? header.entry_count : 0;
}

static bool take(const shelf *self, shelf_entry entry, compiler_plan *plan,
                 backend_binary *binary) {
    if (entry.offset_bytes > size_of(self) ||
        entry.deflated_bytes > size_of(self) - entry.offset_bytes)
        return false;
    size_t size_bytes = entry.code_bytes + sizeof *plan;
    free(binary->bytes);
    *binary = (backend_binary){malloc(size_bytes), entry.code_bytes};
    if (!binary->bytes || uncompress(binary->bytes, &size_bytes, self->bytes + entry.offset_bytes,
                                     entry.deflated_bytes) != Z_OK)
        return false;
    memcpy(plan, binary->bytes + entry.code_bytes, sizeof *plan);
    return true;
}

static bool find_on(const shelf *self, cache_key key, compiler_plan *plan, backend_binary *binary) {
    for (size_t i = 0, count = count_entries(self); i < count; i++) {
        shelf_entry entry;
        memcpy(&entry, self->bytes + sizeof(shelf_header) + i * sizeof entry, sizeof entry);
        if (memcmp(&entry.key, &key, sizeof key) == 0)
            return take(self, entry, plan, binary);
    }
    return false;
}

static bool find(const rn_device *device, cache_key key, compiler_plan *plan,
                 backend_binary *binary) {
    for (const shelf *next = device->shelves; next; next = next->next)
        if (find_on(next, key, plan, binary))
            return true;
    return false;
}

bool shelf_find(const rn_kernel *kernel, const variant_key *variant, compiler_plan *plan,
                backend_binary *binary) {
    const rn_device *device = kernel->program->device;
    if (device->api != &cpu_backend || device->debugs)
        return false;
    if (find(device, shelf_key(kernel, variant, device->native->target), plan, binary))
        return true;
    for (int next = (int)device->native->target; device->is_general && next >= 0; next--) {
        const compiler_target target = (compiler_target)next;
        const variant_key general = shelf_general_variant(kernel, target);
        if (find(device, shelf_key(kernel, &general, target), plan, binary))
            return true;
    }
    return false;
}

rn_status rn_device_load_calls(rn_device *device, const void *code, size_t code_bytes) {
    REQUIRE_GIVEN(device);
    REQUIRE_GIVEN(code);
    for (const shelf *next = device->shelves; next; next = next->next)
        if (next->bytes == code)
            return RN_OK;
    shelf *added = malloc(sizeof *added);
    if (!added)
        return OUT_OF_HOST_MEMORY();
    *added = (shelf){code, (const unsigned char *)code + code_bytes, device->shelves};
    while (!atomic_compare_exchange_weak(&device->shelves, &added->next, added))
        continue;
    return RN_OK;
}

void shelf_drop_all(rn_device *device) {
    for (shelf *added = device->shelves, *next = NULL; added != shelf_prebuilt(); added = next) {
        next = added->next;
        free(added);
    }
}
