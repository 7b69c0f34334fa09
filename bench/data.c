/* The pool of shared memory: makes a case's inputs, and compares contenders' outputs. */
#include "data.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    BAND_COLUMNS = 4096
};

data_pool data_pool_create(bench_size size) {
    size_t area_bytes = 0;
    for (size_t i = 0; i < bench_case_count; i++) {
        size_t bytes = bench_plan_make(&bench_cases[i], size).data_bytes;
        area_bytes = bytes > area_bytes ? bytes : area_bytes;
    }
    size_t pool_bytes = AREA_COUNT * area_bytes;
    int file = memfd_create("runnel-bench", MFD_CLOEXEC);
    if (file < 0 || ftruncate(file, (off_t)pool_bytes) || dup2(file, POOL_FD) < 0)
        err(EXIT_FAILURE, "cannot make %zu bytes of shared memory", pool_bytes);
    unsigned char *bytes = mmap(NULL, pool_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (bytes == MAP_FAILED)
        err(EXIT_FAILURE, "mmap");
    close(file);
    data_pool pool;
    for (size_t i = 0; i < AREA_COUNT; i++)
        pool.areas[i] = bytes + i * area_bytes;
    return pool;
}

/* SplitMix64's output function. */
static uint64_t random_bits(uint64_t index) {
    uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static size_t scalar_count(const planned_arg *arg) {
    bool is_vector = arg->spec->type == TYPE_UCHAR4 || arg->spec->type == TYPE_FLOAT4;
    return arg->size_bytes / arg->element_bytes * (is_vector ? 4 : 1);
}

static double get_scalar(bench_type type, const void *scalars, size_t index) {
    switch (type) {
    case TYPE_UCHAR:
    case TYPE_CHAR:
    case TYPE_UCHAR4: return ((const uint8_t *)scalars)[index];
    case TYPE_HALF:
    case TYPE_SHORT: return ((const int16_t *)scalars)[index];
    case TYPE_INT: return ((const int32_t *)scalars)[index];
    case TYPE_UINT: return ((const uint32_t *)scalars)[index];
    case TYPE_FLOAT:
    case TYPE_FLOAT4: return ((const float *)scalars)[index];
    default: return ((const double *)scalars)[index];
    }
}

static void set_scalar(bench_type type, void *scalars, size_t index, double value) {
    switch (type) {
    case TYPE_UCHAR:
    case TYPE_CHAR:
    case TYPE_UCHAR4: ((uint8_t *)scalars)[index] = (uint8_t)value; break;
    case TYPE_HALF:
    case TYPE_SHORT: ((int16_t *)scalars)[index] = (int16_t)value; break;
    case TYPE_INT: ((int32_t *)scalars)[index] = (int32_t)value; break;
    case TYPE_UINT: ((uint32_t *)scalars)[index] = (uint32_t)value; break;
    case TYPE_FLOAT:
    case TYPE_FLOAT4: ((float *)scalars)[index] = (float)value; break;
    default: ((double *)scalars)[index] = value; break;
    }
}

/* `chance` is uniform in [0, 1). */
static double fill_value(const bench_arg *spec, double index, double chance, double rows) {
    switch (spec->fill) {
    case FILL_ROW_STARTS: return (index + chance) * spec->high;
    case FILL_COLUMNS: return fmod(index / spec->high + chance * BAND_COLUMNS, rows);
    default: return spec->low + chance * (spec->high - spec->low);
    }
}

static void generate_arg(const planned_arg *arg, void *data, uint64_t seed, size_t rows) {
    const bench_arg spec = *arg->spec;
    if (spec.fill == FILL_ZERO) {
        memset(data, 0, arg->size_bytes);
    } else if (spec.fill == FILL_BITS) {
        uint64_t *words = data; /* the last one may reach into the padding */
        for (size_t i = 0, count = (arg->size_bytes + 7) / 8; i < count; i++)
            words[i] = random_bits(seed + i);
    } else {
        for (int64_t i = 0, count = (int64_t)scalar_count(arg); i < count; i++) {
            double chance = (double)(int64_t)(random_bits(seed + (uint64_t)i) >> 11) * 0x1p-53;
            set_scalar(spec.type, data, (size_t)i,
                       fill_value(&spec, (double)i, chance, (double)rows));
        }
    }
}

void data_generate(const data_pool *pool, const bench_plan *plan) {
    for (size_t i = 0; i < plan->arg_count; i++)
        generate_arg(&plan->args[i], pool->areas[AREA_INITIAL] + plan->args[i].offset_bytes,
                     (uint64_t)i << 40, plan->global_size[0]);
}

static bool areas_match(const data_pool *pool, const planned_arg *arg, pool_area other) {
    return memcmp(pool->areas[AREA_REFERENCE] + arg->offset_bytes,
                  pool->areas[other] + arg->offset_bytes, arg->size_bytes) == 0;
}

bool data_reference_is_written(const data_pool *pool, const bench_plan *plan) {
    for (size_t i = 0; i < plan->arg_count; i++) {
        const planned_arg *arg = &plan->args[i];
        if (arg->spec->role == ROLE_OUTPUT && areas_match(pool, arg, AREA_INITIAL)) {
            warnx("%s: the reference left argument %zu unchanged", plan->spec->name, i);
            return false;
        }
    }
    return true;
}

static bool output_agrees(const data_pool *pool, const bench_plan *plan, size_t arg_index,
                          const char *contender) {
    const planned_arg *arg = &plan->args[arg_index];
    const unsigned char *reference = pool->areas[AREA_REFERENCE] + arg->offset_bytes;
    const unsigned char *result = pool->areas[AREA_RESULT] + arg->offset_bytes;
    bench_type type = arg->spec->type;
    bool is_real = type == TYPE_FLOAT || type == TYPE_FLOAT4 || type == TYPE_DOUBLE;
    size_t count = scalar_count(arg), mismatches = 0, first = 0;
    for (size_t i = 0; i < count; i++) {
        double expected = get_scalar(type, reference, i);
        double scale = is_real && fabs(expected) > 1 ? fabs(expected) : 1;
        bool is_close =
            fabs(get_scalar(type, result, i) - expected) <= plan->spec->tolerance * scale;
        if (!is_close && mismatches++ == 0)
            first = i;
    }
    if ((double)mismatches <= plan->spec->mismatch_share * (double)count)
        return true;
    warnx("%s: %s differs in %zu of %zu values of argument %zu, first at %zu: %.9g, not %.9g",
          plan->spec->name, contender, mismatches, count, arg_index, first,
          get_scalar(type, result, first), get_scalar(type, reference, first));
    return false;
}

bool data_result_agrees(const data_pool *pool, const bench_plan *plan, const char *contender) {
    for (size_t i = 0; i < plan->arg_count; i++) {
        const planned_arg *arg = &plan->args[i];
        if (arg->spec->role == ROLE_OUTPUT && !areas_match(pool, arg, AREA_RESULT) &&
            !output_agrees(pool, plan, i, contender))
            return false;
    }
    return true;
}
