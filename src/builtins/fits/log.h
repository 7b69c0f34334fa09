/* Minimax polynomials. Written by fit.py: do not edit. */
/* clang-format off */
#if REAL_BITS == 32

/* (log(1 + x) - x) / x^2; error 2^-25.0 */
static real log_fit(real x) {
    real xx = x * x;
    real odd = 0x1.65c778p-4f;
    odd = mad(odd, xx, 0x1.318508p-3f);
    odd = mad(odd, xx, 0x1.98d2c2p-3f);
    odd = mad(odd, xx, 0x1.5556f4p-2f);
    real even = -0x1.250468p-3f;
    even = mad(even, xx, -0x1.535d32p-3f);
    even = mad(even, xx, -0x1.00049ap-2f);
    return mad(mad(even, x, odd), x, -0x1.fffffap-2f);
}

#else

/* (log((1 + s) / (1 - s)) - 2 s) / s^3 at x = s^2; error 2^-59.5 */
static real log_ratio_fit(real x) {
    real p = 0x1.2f06f41bc35ecp-3;
    p = mad(p, x, 0x1.39a194df0f45ap-3);
    p = mad(p, x, 0x1.7466404c2e5e9p-3);
    p = mad(p, x, 0x1.c71c5202fb845p-3);
    p = mad(p, x, 0x1.24924941f87dcp-2);
    p = mad(p, x, 0x1.999999997fd3cp-2);
    p = mad(p, x, 0x1.5555555555592p-1);
    return p;
}

#endif
