/* Minimax polynomials. Written by fit.py: do not edit. */
/* clang-format off */
#if REAL_BITS == 32

/* (2^x - 1) / x; error 2^-23.4 */
static real exp2_fit(real x) {
    real p = 0x1.5bb9ep-10f;
    p = mad(p, x, 0x1.3ceab2p-7f);
    p = mad(p, x, 0x1.c6b754p-5f);
    p = mad(p, x, 0x1.ebf9bcp-3f);
    p = mad(p, x, 0x1.62e42ap-1f);
    return p;
}

#else

/* (2^x - 1) / x; error 2^-58.0 */
static real exp2_fit(real x) {
    real xx = x * x;
    real odd = 0x1.e61b71fe96439p-28;
    odd = mad(odd, xx, 0x1.62bfc78a6c65ep-20);
    odd = mad(odd, xx, 0x1.4309130edfdcep-13);
    odd = mad(odd, xx, 0x1.3b2ab6fba00f9p-7);
    odd = mad(odd, xx, 0x1.ebfbdff82c5a4p-3);
    real even = 0x1.e79b837979e83p-32;
    even = mad(even, xx, 0x1.b5267d324cb91p-24);
    even = mad(even, xx, 0x1.ffcbfba940c71p-17);
    even = mad(even, xx, 0x1.5d87fe78cd7fcp-10);
    even = mad(even, xx, 0x1.c6b08d7049fe7p-5);
    return mad(mad(even, x, odd), x, 0x1.62e42fefa39efp-1);
}

#endif
