/* Minimax polynomials. Written by fit.py: do not edit. */
/* clang-format off */
#if REAL_BITS == 32

/* (e^x - 1) / x; error 2^-23.4 */
static real exp_fit(real x) {
    real p = 0x1.0fa80cp-7f;
    p = mad(p, x, 0x1.573a8p-5f);
    p = mad(p, x, 0x1.555a6cp-3f);
    p = mad(p, x, 0x1.fffdc4p-2f);
    p = mad(p, x, 0x1.fffff6p-1f);
    return p;
}

/* (10^x - 1) / x; error 2^-28.9 */
static real exp10_fit(real x) {
    real p = 0x1.a68beep-3f;
    p = mad(p, x, 0x1.158478p-1f);
    p = mad(p, x, 0x1.2bd9d6p+0f);
    p = mad(p, x, 0x1.046f68p+1f);
    p = mad(p, x, 0x1.53524ap+1f);
    p = mad(p, x, 0x1.26bb1cp+1f);
    return p;
}

#else

/* (e^x - 1) / x; error 2^-58.0 */
static real exp_fit(real x) {
    real xx = x * x;
    real odd = 0x1.28afb0a4c947bp-22;
    odd = mad(odd, xx, 0x1.a01997412a7e7p-16);
    odd = mad(odd, xx, 0x1.6c16c18564905p-10);
    odd = mad(odd, xx, 0x1.5555555550168p-5);
    odd = mad(odd, xx, 0x1.000000000000bp-1);
    real even = 0x1.ad594e9125053p-26;
    even = mad(even, xx, 0x1.71df490fd2ab4p-19);
    even = mad(even, xx, 0x1.a01a011196479p-13);
    even = mad(even, xx, 0x1.111111112f92ep-7);
    even = mad(even, xx, 0x1.55555555554b3p-3);
    return mad(mad(even, x, odd), x, 0x1p+0);
}

/* (10^x - 1) / x; error 2^-58.0 */
static real exp10_fit(real x) {
    real xx = x * x;
    real odd = 0x1.2f74804707602p-10;
    odd = mad(odd, xx, 0x1.41165e4ad9f6p-6);
    odd = mad(odd, xx, 0x1.a7ed70a1f2fdcp-3);
    odd = mad(odd, xx, 0x1.2bd7609fd4f0bp+0);
    odd = mad(odd, xx, 0x1.53524c73cea77p+1);
    real even = 0x1.f995640132447p-13;
    even = mad(even, xx, 0x1.4898b4e1c3cbcp-8);
    even = mad(even, xx, 0x1.16e4df63ae44ep-4);
    even = mad(even, xx, 0x1.1429ffd1f3b1cp-1);
    even = mad(even, xx, 0x1.0470591de2c29p+1);
    return mad(mad(even, x, odd), x, 0x1.26bb1bbb55516p+1);
}

#endif
