/* Minimax polynomials. Written by fit.py: do not edit. */
/* clang-format off */
#if REAL_BITS == 32

/* log2((1 + s) / (1 - s)) from its s^3 term on, over s^3, at x = s^2; error 2^-30.2 */
static real pow_cubic_fit(real x) {
    real p = 0x1.b94e16p-2f;
    p = mad(p, x, 0x1.274c48p-1f);
    p = mad(p, x, 0x1.ec70d2p-1f);
    return p;
}

#else

/* log2((1 + s) / (1 - s)) from its s^5 term on, over s^5, at x = s^2; error 2^-66.3 */
static real pow_quintic_fit(real x) {
    real p = 0x1.85e8e03b9b18ap-3;
    p = mad(p, x, 0x1.87b0c8684fac7p-3);
    p = mad(p, x, 0x1.c69f8bcc61f87p-3);
    p = mad(p, x, 0x1.0c9a63d79268bp-2);
    p = mad(p, x, 0x1.484b142196a85p-2);
    p = mad(p, x, 0x1.a61762a759877p-2);
    p = mad(p, x, 0x1.2776c50ef9d24p-1);
    return p;
}

#endif
