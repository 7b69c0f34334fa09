/* Asks the processor what it is, and picks the instruction set that kernels are compiled for. */
#include "backends/cpu/cpu.h"

#include <string.h>
#include <unistd.h>

static const struct {
    const char *name;
    uint32_t vector_bytes;
} targets[] = {
    [COMPILER_C_GENERIC] = {"generic", 16},
    [COMPILER_C_AVX2] = {"avx2", 32},
    [COMPILER_C_AVX512] = {"avx512", 64},
    [COMPILER_C_AVX512_VBMI] = {"avx512vbmi", 64},
};

#ifdef __x86_64__
#include <cpuid.h>

typedef struct leaf {
    uint32_t a, b, c, d;
} leaf;

/* Each of these leaves a virtual machine, which takes microseconds. */
static leaf ask(uint32_t number) {
    leaf answer = {0};
    __cpuid_count(number, 0, answer.a, answer.b, answer.c, answer.d);
    return answer;
}

static bool has_all(uint32_t bits, uint32_t wanted) {
    return (bits & wanted) == wanted;
}

/* The registers that the operating system saves. */
static uint32_t saved_state(void) {
    uint32_t low = 0, high = 0;
    __asm__("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}

static compiler_target best_target(uint32_t last_leaf) {
    const uint32_t ymm_state = 0x6, zmm_state = 0xe6;
    if (last_leaf < 7 || !has_all(ask(1).c, bit_SSE4_2 | bit_POPCNT | bit_AVX | bit_FMA | bit_F16C |
                                                bit_MOVBE | bit_OSXSAVE))
        return COMPILER_C_GENERIC;
    const leaf more = ask(7);
    if (!has_all(saved_state(), ymm_state) || !has_all(more.b, bit_AVX2 | bit_BMI | bit_BMI2) ||
        !has_all(ask(0x80000001).c, bit_LZCNT))
        return COMPILER_C_GENERIC;
    if (!has_all(saved_state(), zmm_state) ||
        !has_all(more.b,
                 bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | (uint32_t)bit_AVX512VL))
        return COMPILER_C_AVX2;
    return has_all(more.c, bit_AVX512VBMI | bit_AVX512VBMI2 | bit_AVX512VNNI | bit_AVX512VPOPCNTDQ)
               ? COMPILER_C_AVX512_VBMI
               : COMPILER_C_AVX512;
}

static void examine(cpu_device *device) {
    const leaf first = ask(0);
    memcpy(device->vendor, (const uint32_t[]){first.b, first.d, first.c}, 12);
    const leaf model[] = {ask(0x80000002), ask(0x80000003), ask(0x80000004)};
    memcpy(device->model, model, sizeof model);
    for (size_t end = strlen(device->model); end && device->model[end - 1] == ' '; end--)
        device->model[end - 1] = '\0';
    device->base.info.model = device->model + strspn(device->model, " ");
    device->base.info.vendor = device->vendor;
    device->base.info.clock_mhz = first.a >= 0x16 ? ask(0x16).a & 0xffff : 0;
    device->base.target = best_target(first.a);
}

#else

static void examine(cpu_device *device) {
    device->base.info.model = "CPU";
    device->base.info.vendor = "unknown";
    device->base.target = COMPILER_C_GENERIC;
}

#endif

static rn_status force_target(const char *name, compiler_target *target) {
    for (uint32_t i = 0; i < COUNT_OF(targets); i++) {
        if (strcmp(name, targets[i].name) != 0)
            continue;
        if (i > *target)
            return ERROR_SET(RN_ERROR_UNSUPPORTED,
                             "RUNNEL_CPU_ISA asks for %s, which this CPU lacks", name);
        *target = (compiler_target)i;
        return RN_OK;
    }
    return ERROR_SET(RN_ERROR_ARGUMENT,
                     "RUNNEL_CPU_ISA is \"%s\", but must be generic, avx2, avx512 or avx512vbmi",
                     name);
}

rn_status cpu_identify(cpu_device *device) {
    examine(device);
    const char *forced = setting_text("RUNNEL_CPU_ISA");
    if (forced)
        TRY(force_target(forced, &device->base.target));
    device->base.info.target = targets[device->base.target].name;
    device->base.info.vector_bytes = targets[device->base.target].vector_bytes;
    const long cache_bytes = sysconf(_SC_LEVEL3_CACHE_SIZE);
    device->base.info.cache_bytes = cache_bytes > 0 ? (uint64_t)cache_bytes : 0;
    return RN_OK;
}
