/* Minimax polynomials. Written by fit.py: do not edit. */
/* clang-format off */
#if REAL_BITS == 32

/* (asin(s) - s) / s^3 at x = s^2; error 2^-27.6 */
static real asin_fit(real x) {
    real p = 0x1.596c8cp-5f;
    p = mad(p, x, 0x1.8c28f2p-6f);
    p = mad(p, x, 0x1.747e38p-5f);
    p = mad(p, x, 0x1.3301e6p-4f);
    p = mad(p, x, 0x1.5555c8p-3f);
    return p;
}

/* (atan(s) - s) / s^3 at x = s^2; error 2^-25.8 */
static real atan_fit(real x) {
    real xx = x * x;
    real odd = 0x1.7ed2aep-9f;
    odd = mad(odd, xx, 0x1.61fdf4p-5f);
    odd = mad(odd, xx, 0x1.b4e12ap-4f);
    odd = mad(odd, xx, 0x1.9978f4p-3f);
    real even = -0x1.0c2c44p-6f;
    even = mad(even, xx, -0x1.3556bcp-4f);
    even = mad(even, xx, -0x1.230adcp-3f);
    return mad(mad(even, x, odd), x, -0x1.5554dcp-2f);
}

#else

/* (asin(s) - s) / s^3 at x = s^2; error 2^-55.9 */
static real asin_fit(real x) {
    real xx = x * x;
    real odd = 0x1.056d08dabbbfap-5;
    odd = mad(odd, xx, 0x1.3ff3da1514cd8p-6);
    odd = mad(odd, xx, 0x1.8ec2d44f5ad28p-7);
    odd = mad(odd, xx, 0x1.1c6be146989ebp-6);
    odd = mad(odd, xx, 0x1.f1c72c38a16c8p-6);
    odd = mad(odd, xx, 0x1.333333336e7e3p-4);
    real even = -0x1.09d1f55e53c3p-6;
    even = mad(even, xx, 0x1.abd0a0c6e0213p-8);
    even = mad(even, xx, 0x1.c6fdc85bc2513p-7);
    even = mad(even, xx, 0x1.6e89f4474baf9p-6);
    even = mad(even, xx, 0x1.6db6db427ba5p-5);
    return mad(mad(even, x, odd), x, 0x1.555555555539p-3);
}

/* (atan(s) - s) / s^3 at x = s^2; error 2^-55.0 */
static real atan_fit(real x) {
    real xx = x * x;
    real odd = 0x1.d3b4c403a96e1p-13;
    odd = mad(odd, xx, 0x1.f9680b8cb0f54p-9);
    odd = mad(odd, xx, 0x1.162ac575f1858p-6);
    odd = mad(odd, xx, 0x1.17154ad2474f8p-5);
    odd = mad(odd, xx, 0x1.7ee3cfa7b098p-5);
    odd = mad(odd, xx, 0x1.e178139fe3738p-5);
    odd = mad(odd, xx, 0x1.3b12b2db6d789p-4);
    odd = mad(odd, xx, 0x1.c71c709e00ea4p-4);
    odd = mad(odd, xx, 0x1.99999999840dbp-3);
    real even = -0x1.53e08ba214509p-16;
    even = mad(even, xx, -0x1.3126c0eb48427p-10);
    even = mad(even, xx, -0x1.2cf53ae250caep-7);
    even = mad(even, xx, -0x1.a7252fe12b09fp-6);
    even = mad(even, xx, -0x1.4f44ccf537e47p-5);
    even = mad(even, xx, -0x1.ad32acd895596p-5);
    even = mad(even, xx, -0x1.11089ca7173a4p-4);
    even = mad(even, xx, -0x1.745d022f9f442p-4);
    even = mad(even, xx, -0x1.2492491fa1878p-3);
    return mad(mad(even, x, odd), x, -0x1.555555555544cp-2);
}

#endif
