/* Hardware that only some devices have, and that the kernel library uses where it is. Both the back
 * ends and the library include this file. */
#ifndef RUNNEL_BUILTINS_DEVICE_H
#define RUNNEL_BUILTINS_DEVICE_H

enum device_extra {
    DEVICE_FILTERS_TEXTURES = 1 << 0,    /* those that have FORMAT_HAS_HANDLES */
    DEVICE_HAS_FINE_EXP2 = 1 << 1,       /* native_exp2() is within 2 ulp wherever it is normal */
    DEVICE_MULTIPLIES_MATRICES = 1 << 2, /* see matrix.cl */
    DEVICE_HOLDS_MATRICES_BY_ROWS = 1 << 3, /* there, `b` of halves is laid out as `c` is */
    DEVICE_ROUNDS_HALVES = 1 << 4, /* Vulkan's packHalf2x16() gives the nearest, subnormals too */
    DEVICE_ORDERS_HALVES =
        1 << 5, /* min() and max() of two at once are fast, and keep subnormals */
    DEVICE_DIVIDES_EXACTLY = 1 << 6, /* floats, though it lacks IEEE's in other ways */
};

#ifdef REAL_BITS
/* Inlining makes this a constant, and drops the branches that it rules out. */
uint device_extras(void);
#endif

#endif
