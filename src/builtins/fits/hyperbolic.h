/* Minimax polynomials. Written by fit.py: do not edit. */
/* clang-format off */
#if REAL_BITS == 32

/* (sinh(s) - s) / s^3 at x = s^2; error 2^-26.2 */
static real sinh_fit(real x) {
    real p = 0x1.1227a4p-7f;
    p = mad(p, x, 0x1.5554bp-3f);
    return p;
}

/* (cosh(s) - 1) / s^2 at x = s^2; error 2^-34.3 */
static real cosh_fit(real x) {
    real p = 0x1.6d9646p-10f;
    p = mad(p, x, 0x1.55548p-5f);
    p = mad(p, x, 0x1p-1f);
    return p;
}

#else

/* (sinh(s) - s) / s^3 at x = s^2; error 2^-61.7 */
static real sinh_fit(real x) {
    real p = 0x1.af5e979b59402p-26;
    p = mad(p, x, 0x1.71ddf86b6f519p-19);
    p = mad(p, x, 0x1.a01a01afdb3e7p-13);
    p = mad(p, x, 0x1.111111110f6c9p-7);
    p = mad(p, x, 0x1.5555555555559p-3);
    return p;
}

/* (cosh(s) - 1) / s^2 at x = s^2; error 2^-58.1 */
static real cosh_fit(real x) {
    real p = 0x1.28b005cfcecaep-22;
    p = mad(p, x, 0x1.a01996df2ff02p-16);
    p = mad(p, x, 0x1.6c16c1858b198p-10);
    p = mad(p, x, 0x1.55555555500acp-5);
    p = mad(p, x, 0x1.000000000000bp-1);
    return p;
}

#endif
