/* Minimax polynomials. Written by fit.py: do not edit. */
/* clang-format off */
#if REAL_BITS == 32

/* (e^x - 1 - x) / x^2; error 2^-26.2 */
static real expm1_fit(real x) {
    real p = 0x1.6bec22p-10f;
    p = mad(p, x, 0x1.122782p-7f);
    p = mad(p, x, 0x1.555674p-5f);
    p = mad(p, x, 0x1.5554bp-3f);
    p = mad(p, x, 0x1.fffffep-2f);
    return p;
}

#else

/* (e^x - 1 - x) / x^2; error 2^-55.6 */
static real expm1_fit(real x) {
    real xx = x * x;
    real odd = 0x1.ae6bbd970b4b4p-26;
    odd = mad(odd, xx, 0x1.71de8800f113dp-19);
    odd = mad(odd, xx, 0x1.a01a017514774p-13);
    odd = mad(odd, xx, 0x1.1111111118fb2p-7);
    odd = mad(odd, xx, 0x1.5555555555539p-3);
    real even = 0x1.28a1e9f2088c1p-22;
    even = mad(even, xx, 0x1.a019a765a71a4p-16);
    even = mad(even, xx, 0x1.6c16c17edeb8ap-10);
    even = mad(even, xx, 0x1.55555555522acp-5);
    return mad(mad(even, x, odd), x, 0x1.0000000000005p-1);
}

#endif
