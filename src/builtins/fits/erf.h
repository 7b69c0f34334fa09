/* Minimax polynomials. Written by fit.py: do not edit. */
/* clang-format off */
#if REAL_BITS == 32

/* log(erfc(x)) / x; error 2^-24.8 */
static real erf_fit(real x) {
    real xx = x * x;
    real odd = -0x1.5576a8p-15f;
    odd = mad(odd, xx, -0x1.4820a6p-10f);
    odd = mad(odd, xx, 0x1.3c914cp-6f);
    odd = mad(odd, xx, -0x1.45f298p-1f);
    real even = 0x1.8f7df4p-12f;
    even = mad(even, xx, -0x1.af85f4p-13f);
    even = mad(even, xx, -0x1.a520bcp-4f);
    return mad(mad(even, x, odd), x, -0x1.20dd76p+0f);
}

/* (erfc(a) e^(a^2) (a + 3) / 3 - 1) / ((1 + x) / 2) at x = (a - 3) / (a + 3); error 2^-23.3 */
static real erfc_fit(real x) {
    real xx = x * x;
    real odd = 0x1.2b5c7p-14f;
    odd = mad(odd, xx, -0x1.93b7b6p-9f);
    odd = mad(odd, xx, 0x1.838f6cp-4f);
    odd = mad(odd, xx, 0x1.63df96p-1f);
    real even = 0x1.06b56ep-9f;
    even = mad(even, xx, -0x1.e7736ap-7f);
    even = mad(even, xx, -0x1.34d27ep-2f);
    return mad(mad(even, x, odd), x, -0x1.48b3ecp+0f);
}

#else

/* log(erfc(x)) / x; error 2^-52.4 */
static real erf_fit(real x) {
    real xx = x * x;
    real odd = 0x1.3fc33fbd3c9adp-46;
    odd = mad(odd, xx, 0x1.8d828a734664dp-38);
    odd = mad(odd, xx, -0x1.2c0d676727b54p-31);
    odd = mad(odd, xx, -0x1.e88b20626d31dp-25);
    odd = mad(odd, xx, -0x1.2412ff904cceap-20);
    odd = mad(odd, xx, -0x1.0c5cc28e0a9f2p-18);
    odd = mad(odd, xx, 0x1.e6f0254d4ea8dp-16);
    odd = mad(odd, xx, -0x1.b4a0e34741a71p-16);
    odd = mad(odd, xx, -0x1.bca7105c0edbfp-10);
    odd = mad(odd, xx, 0x1.396685799df9cp-6);
    odd = mad(odd, xx, -0x1.45f306dc9cb05p-1);
    real even = -0x1.295c2e2335c67p-41;
    even = mad(even, xx, -0x1.7dd5ad8391ef5p-38);
    even = mad(even, xx, 0x1.0105e2ef94d2fp-27);
    even = mad(even, xx, 0x1.3c112ffed7279p-22);
    even = mad(even, xx, 0x1.7666c3620edf8p-19);
    even = mad(even, xx, -0x1.403b6e13d27bbp-19);
    even = mad(even, xx, -0x1.0cf330df4dbebp-14);
    even = mad(even, xx, 0x1.356b031c79235p-11);
    even = mad(even, xx, 0x1.b6b72c2d5f382p-13);
    even = mad(even, xx, -0x1.a4f4e2a16a02dp-4);
    return mad(mad(even, x, odd), x, -0x1.20dd750429b6cp+0);
}

/* (erfc(a) e^(a^2) (a + 3) / 3 - 1) / ((1 + x) / 2) at x = (a - 3) / (a + 3); error 2^-53.8 */
static real erfc_fit(real x) {
    real xx = x * x;
    real odd = 0x1.d04406fb77bedp-31;
    odd = mad(odd, xx, 0x1.78ff6274e2238p-28);
    odd = mad(odd, xx, -0x1.0146a2eea33edp-23);
    odd = mad(odd, xx, 0x1.1dd58adfde02ap-20);
    odd = mad(odd, xx, -0x1.f1ed3fcd5d8cbp-18);
    odd = mad(odd, xx, 0x1.714c576a1dbcep-15);
    odd = mad(odd, xx, -0x1.1f4e1912eedcep-13);
    odd = mad(odd, xx, -0x1.8504ffadea48bp-9);
    odd = mad(odd, xx, 0x1.837d66b8336bdp-4);
    odd = mad(odd, xx, 0x1.63dfa8c60f5e3p-1);
    real even = -0x1.3a1b71738d36ep-29;
    even = mad(even, xx, 0x1.a82b248589a99p-26);
    even = mad(even, xx, -0x1.428904f9f9148p-23);
    even = mad(even, xx, 0x1.a10f045733373p-21);
    even = mad(even, xx, -0x1.1ba04139c96a5p-18);
    even = mad(even, xx, 0x1.d07413f25cd7dp-16);
    even = mad(even, xx, -0x1.df498e91152a1p-13);
    even = mad(even, xx, 0x1.1b13b29e6c7b9p-9);
    even = mad(even, xx, -0x1.e8cb853101f78p-7);
    even = mad(even, xx, -0x1.34d16fd9a1317p-2);
    return mad(mad(even, x, odd), x, -0x1.48b3ec16eb16ap+0);
}

#endif
