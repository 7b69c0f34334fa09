/* Makes a shelf by watching calls. They run on one `cpu` device for each pass, which keeps what it
 * compiles. */
#include "runtime/ahead.h"
#include "runtime/shelf.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>
#include <zlib.h>

typedef struct pass {
    compiler_target target;
    bool is_general;
} pass;

/* The first one's code runs on any processor. */
static const pass passes[] = {
    {COMPILER_C_GENERIC, true},
#if AHEAD_HAS_TARGETS
    {COMPILER_C_AVX2, true},
    {COMPILER_C_AVX2, false},
    {COMPILER_C_AVX512_VBMI, false},
#else
    {COMPILER_C_GENERIC, false},
#endif
};

typedef struct built_code {
    struct built_code *next;
    cache_key text_key; /* of all that the C compiler was given */
    compiler_plan plan;
    backend_binary binary;
    shelf_entry place; /* without a key; zero until it is written */
} built_code;

typedef struct kept_kernel {
    struct kept_kernel *next;
    cache_key key;
    built_code *code;
} kept_kernel;

struct shelf_recorder {
    pthread_mutex_t lock;
    rn_device *builder; /* its target is that of the latest build */
    compiler_target host_target;
    built_code *built;
    kept_kernel *kept;
    uint64_t kept_count;
};

/* Unlike other keys of the cache it outlasts a build of Runnel, so recording again is quick. */
static cache_key key_of_text(const backend_device *builder, const compiler_output *source) {
    uint64_t seed = XXH3_64bits_withSeed(&builder->compiler, sizeof builder->compiler, ahead_abi());
    for (const char *const *flag = compiler_target_flags(builder->target); *flag; flag++)
        seed = XXH3_64bits_withSeed(*flag, strlen(*flag), seed);
    seed = XXH3_64bits_withSeed(&source->plan, sizeof source->plan, seed);
    const XXH128_hash_t hash = XXH3_128bits_withSeed(source->text, source->length, seed);
    return (cache_key){{hash.high64, hash.low64}};
}

static rn_status build_text(shelf_recorder *self, const compiler_output *source,
                            built_code **code) {
    rn_device *builder = self->builder;
    const cache_key key = key_of_text(builder->native, source);
    for (*code = self->built; *code; *code = (*code)->next)
        if (memcmp(&(*code)->text_key, &key, sizeof key) == 0)
            return RN_OK;
    built_code made = {self->built, key, .plan = source->plan};
    rn_status status = RN_OK;
    if (!cache_load(&builder->cache, key, &made.plan, &made.binary)) {
        status = builder->api->build(builder->native, source, (backend_choices){0}, &made.binary);
        if (status == RN_OK)
            cache_store(&builder->cache, key, &made.plan, &made.binary);
    }
    *code = status == RN_OK ? malloc(sizeof made) : NULL;
    if (!*code) {
        free(made.binary.bytes);
        return status == RN_OK ? OUT_OF_HOST_MEMORY() : status;
    }
    **code = made;
    self->built = *code;
    return RN_OK;
}

static built_code *find_kept(const shelf_recorder *self, cache_key key) {
    for (const kept_kernel *kept = self->kept; kept; kept = kept->next)
        if (memcmp(&kept->key, &key, sizeof key) == 0)
            return kept->code;
    return NULL;
}

static rn_status keep(shelf_recorder *self, cache_key key, built_code *code) {
    kept_kernel *kept = malloc(sizeof *kept);
    if (!kept)
        return OUT_OF_HOST_MEMORY();
    *kept = (kept_kernel){self->kept, key, code};
    self->kept = kept;
    self->kept_count++;
    return RN_OK;
}

/* Code of one lane gains too little from an instruction set to be built where there is `plain`. */
static rn_status build(shelf_recorder *self, const rn_kernel *kernel, compiler_variant facts,
                       compiler_target target, built_code *plain, built_code **code) {
    compiler_output source = {0};
    self->builder->native->target = target;
    facts.device = self->builder->native->abilities;
    TRY(compiler_generate(kernel->program->unit, &kernel->index, 1, target, &facts, &source));
    *code = plain;
    const rn_status status =
        plain && source.plan.lanes == 1 ? RN_OK : build_text(self, &source, code);
    free(source.text);
    return status;
}

static rn_status record(shelf_recorder *self, const rn_kernel *kernel, variant_key variant,
                        built_code **code) {
    const rn_device *device = kernel->program->device;
    const compiler_target target = device->native->target;
    const variant_key anywhere = shelf_general_variant(kernel, COMPILER_C_GENERIC);
    built_code *plain = NULL;
    if (device->is_general) {
        variant = shelf_general_variant(kernel, target);
        plain = find_kept(self, shelf_key(kernel, &anywhere, COMPILER_C_GENERIC));
    }
    const cache_key key = shelf_key(kernel, &variant, target);
    *code = find_kept(self, key);
    if (!*code) {
        TRY(build(self, kernel, variant.facts, target, plain, code));
        TRY(keep(self, key, *code));
    }
    return target <= self->host_target
               ? RN_OK
               : build(self, kernel, anywhere.facts, COMPILER_C_GENERIC, NULL, code);
}

rn_status shelf_record_kernel(const rn_kernel *kernel, const variant_key *variant,
                              compiler_plan *plan, backend_binary *binary) {
    shelf_recorder *self = kernel->program->device->recorder;
    built_code *code = NULL;
    pthread_mutex_lock(&self->lock);
    const rn_status status = record(self, kernel, *variant, &code);
    pthread_mutex_unlock(&self->lock);
    TRY(status);
    *plan = code->plan;
    *binary = code->binary;
    return RN_OK;
}

static rn_status run_pass(shelf_recorder *self, pass which, rn_calls *calls) {
    rn_device *device = NULL;
    TRY(device_open_cpu(&device));
    device->native->target = which.target;
    device->is_general = which.is_general;
    device->forced_lanes = 0;
    device->tunes = false;
    device->recorder = self;
    const rn_status status = calls(device);
    device->recorder = NULL;
    rn_device_release(device);
    return status;
}

static rn_status write_code(built_code *code, backend_binary *made) {
    backend_binary *plain = &code->binary;
    code->place =
        (shelf_entry){.offset_bytes = made->size_bytes, .code_bytes = (uint32_t)plain->size_bytes};
    TRY(ahead_append(plain, &code->plan, sizeof code->plan));
    size_t size_bytes = compressBound(plain->size_bytes);
    unsigned char *deflated = malloc(size_bytes);
    const rn_status status =
        deflated && compress(deflated, &size_bytes, plain->bytes, plain->size_bytes) == Z_OK
            ? ahead_append(made, deflated, size_bytes)
            : OUT_OF_HOST_MEMORY();
    free(deflated);
    code->place.deflated_bytes = (uint32_t)size_bytes;
    return status;
}

static rn_status write_shelf(const shelf_recorder *self, backend_binary *made) {
    TRY(ahead_append(made, &(shelf_header){ahead_abi(), self->kept_count}, sizeof(shelf_header)));
    for (uint64_t i = 0; i < self->kept_count; i++)
        TRY(ahead_append(made, &(shelf_entry){0}, sizeof(shelf_entry)));
    size_t at = sizeof(shelf_header);
    for (const kept_kernel *kept = self->kept; kept; kept = kept->next, at += sizeof(shelf_entry)) {
        if (!kept->code->place.offset_bytes)
            TRY(write_code(kept->code, made));
        shelf_entry entry = kept->code->place;
        entry.key = kept->key;
        memcpy(made->bytes + at, &entry, sizeof entry);
    }
    return RN_OK;
}

static rn_status run_passes(shelf_recorder *self, rn_calls *calls, backend_binary *made) {
    TRY(device_open_cpu(&self->builder));
    self->host_target = self->builder->native->target;
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        TRY(run_pass(self, passes[i], calls));
    REQUIRE(self->kept, "the calls ran no kernel, so there is nothing to build");
    return write_shelf(self, made);
}

rn_status shelf_record(rn_calls *calls, backend_binary *made) {
    shelf_recorder self = {.lock = PTHREAD_MUTEX_INITIALIZER};
    const rn_status status = run_passes(&self, calls, made);
    for (kept_kernel *next = NULL; self.kept; self.kept = next) {
        next = self.kept->next;
        free(self.kept);
    }
    for (built_code *next = NULL; self.built; self.built = next) {
        next = self.built->next;
        free(self.built->binary.bytes);
        free(self.built);
    }
    rn_device_release(self.builder);
    return status;
}
