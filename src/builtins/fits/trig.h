/* Minimax polynomials. Written by fit.py: do not edit. */
/* clang-format off */
#if REAL_BITS == 32

/* (sin(s) - s) / s^3 at x = s^2; error 2^-27.7 */
static real sin_fit(real x) {
    real p = -0x1.98fd52p-13f;
    p = mad(p, x, 0x1.11066cp-7f);
    p = mad(p, x, -0x1.555544p-3f);
    return p;
}

/* (cos(s) - 1) / s^2 at x = s^2; error 2^-24.4 */
static real cos_fit(real x) {
    real p = -0x1.63fbd2p-10f;
    p = mad(p, x, 0x1.553c92p-5f);
    p = mad(p, x, -0x1.ffffa8p-2f);
    return p;
}

/* (tan(s) - s) / s^3 at x = s^2; error 2^-25.3 */
static real tan_fit(real x) {
    real p = 0x1.414062p-7f;
    p = mad(p, x, 0x1.3c132ap-9f);
    p = mad(p, x, 0x1.978248p-6f);
    p = mad(p, x, 0x1.b487aep-5f);
    p = mad(p, x, 0x1.11359p-3f);
    p = mad(p, x, 0x1.5554b8p-2f);
    return p;
}

/* 1 / (2 pi) is the sum of turn_digits[k] * 2^(-24 k). */
static __constant real turn_digits[] = {
    0x1.45f3p-3f,
    0x1.b72722p-1f,
    0x1.529fcp-6f,
    0x1.3abe8p-5f,
    0x1.f534dcp-2f,
    0x1.c0db6p-2f,
    0x1.4acc9ep-1f,
    0x1.0e41p-4f,
};

#else

/* (sin(s) - s) / s^3 at x = s^2; error 2^-57.5 */
static real sin_fit(real x) {
    real p = 0x1.5d6ad84cf4f9ap-33;
    p = mad(p, x, -0x1.ae5ddc37bb706p-26);
    p = mad(p, x, 0x1.71de34c85b4a5p-19);
    p = mad(p, x, -0x1.a01a019b48c82p-13);
    p = mad(p, x, 0x1.111111110f242p-7);
    p = mad(p, x, -0x1.5555555555545p-3);
    return p;
}

/* (cos(s) - 1) / s^2 at x = s^2; error 2^-53.5 */
static real cos_fit(real x) {
    real p = 0x1.1b68547e54835p-29;
    p = mad(p, x, -0x1.27decc3030f5cp-22);
    p = mad(p, x, 0x1.a019f6e51a3dbp-16);
    p = mad(p, x, -0x1.6c16c162a3111p-10);
    p = mad(p, x, 0x1.555555554da2fp-5);
    p = mad(p, x, -0x1.fffffffffff79p-2);
    return p;
}

/* (tan(s) - s) / s^3 at x = s^2; error 2^-55.2 */
static real tan_fit(real x) {
    real xx = x * x;
    real odd = 0x1.80560fe07bd7ep-16;
    odd = mad(odd, xx, 0x1.bb8667d5c96bcp-14);
    odd = mad(odd, xx, 0x1.39a00520b2808p-13);
    odd = mad(odd, xx, 0x1.3926d90903806p-11);
    odd = mad(odd, xx, 0x1.d6dc421443df2p-9);
    odd = mad(odd, xx, 0x1.664f4a75b1d99p-6);
    odd = mad(odd, xx, 0x1.111111111e297p-3);
    real even = -0x1.c0fd13add53e7p-15;
    even = mad(even, xx, -0x1.74a2f0faa6b4ep-15);
    even = mad(even, xx, 0x1.c4dd2390061ddp-13);
    even = mad(even, xx, 0x1.7d36f7ebe71d9p-10);
    even = mad(even, xx, 0x1.226dfc39e8159p-7);
    even = mad(even, xx, 0x1.ba1ba1b00bee4p-5);
    return mad(mad(even, x, odd), x, 0x1.5555555555497p-2);
}

/* 1 / (2 pi) is the sum of turn_digits[k] * 2^(-53 k). */
static __constant real turn_digits[] = {
    0x1.45f306dc9c88p-3,
    0x1.529fc2757d1f5p-1,
    0x1.a6ee06db14accp-3,
    0x1.3c439041fe514p-3,
    0x1.1d5ef5de2b0dbp-1,
    0x1.246e3a424dd2ep-1,
    0x1.924bba82746p-10,
    0x1.21cfe1deb1cbp-3,
    0x1.29a73ee88235ep-2,
    0x1.52ebb4484e99cp-1,
    0x1.c09ad17df904ep-2,
    0x1.91d639835339cp-3,
    0x1.a4e422fc5defcp-1,
    0x1.283b1ff897ffdp-1,
    0x1.c0b301fde5e23p-1,
    0x1.6b414da3eda68p-4,
    0x1.3f6793e584dbap-1,
    0x1.e8c7ecd3cbfd4p-2,
    0x1.6ba93dd63f5fp-3,
    0x1.7c5ecf41ce7dep-1,
    0x1.4a525d4d7f6bcp-3,
    0x1.b11f8d5d0856p-1,
};

#endif
