/* Keeps the caller's rounding mode, traps and flushing of subnormals away from kernels, constant
 * folding and argument conversion, and the flags that those raise away from the caller. */
#ifndef RUNNEL_BACKENDS_FLOAT_MODE_H
#define RUNNEL_BACKENDS_FLOAT_MODE_H

#include <fenv.h>
#include <stdint.h>

#ifdef __x86_64__

/* fegetenv() and fesetenv() would take longer than the rest of a small launch. */
typedef struct float_mode {
    uint32_t sse;
    uint16_t x87; /* strtod() and printf() round as this says */
} float_mode;

enum {
    FLOAT_MODE_SSE_DEFAULT = 0x1f80,
    FLOAT_MODE_SSE_FLAGS = 0x3f,
    FLOAT_MODE_SSE_FLUSH = 0x8040, /* of results, and of operands */
    FLOAT_MODE_X87_DEFAULT = 0x37f,
};

static inline float_mode float_mode_get(void) {
    float_mode mode = {0};
    __asm__ volatile("stmxcsr %0; fnstcw %1" : "=m"(mode.sse), "=m"(mode.x87) : : "memory");
    return mode;
}

static inline void float_mode_restore(float_mode mode) {
    const float_mode now = float_mode_get();
    if (now.sse != mode.sse)
        __asm__ volatile("ldmxcsr %0" : : "m"(mode.sse) : "memory");
    if (now.x87 != mode.x87)
        __asm__ volatile("fnclex; fldcw %0" : : "m"(mode.x87) : "memory");
}

/* Sets the default mode and returns the old one. */
static inline float_mode float_mode_reset(void) {
    const float_mode old = float_mode_get();
    float_mode_restore((float_mode){FLOAT_MODE_SSE_DEFAULT | (old.sse & FLOAT_MODE_SSE_FLAGS),
                                    FLOAT_MODE_X87_DEFAULT});
    return old;
}

/* Starts flushing subnormals and returns the old mode. */
static inline float_mode float_mode_flush(void) {
    const float_mode old = float_mode_get();
    float_mode_restore((float_mode){old.sse | FLOAT_MODE_SSE_FLUSH, old.x87});
    return old;
}

#else

typedef fenv_t float_mode;

static inline void float_mode_restore(float_mode mode) {
    fesetenv(&mode);
}

static inline float_mode float_mode_reset(void) {
    float_mode old;
    fegetenv(&old);
    fesetenv(FE_DFL_ENV);
    return old;
}

/* C has no way to flush subnormals, and keeping them is allowed. */
static inline float_mode float_mode_flush(void) {
    return float_mode_reset();
}

#endif
#endif
