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

/* erfc(a) e^(a^2) (a + 3) at x = (a - 3) / (a + 3); error 2^-23.4 */
static real erfc_fit(real x) {
    real xx = x * x;
    real odd = 0x1.953a34p-9f;
    odd = mad(odd, xx, -0x1.b91014p-6f);
    odd = mad(odd, xx, -0x1.3de696p-2f);
    odd = mad(odd, xx, -0x1.c44c5cp-1f);
    real even = 0x1.71cb5cp-14f;
    even = mad(even, xx, -0x1.a48084p-10f);
    even = mad(even, xx, 0x1.e9ef9p-4f);
    even = mad(even, xx, 0x1.2e318ap-1f);
    return mad(mad(even, x, odd), x, 0x1.12f22p+0f);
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

/* erfc(a) e^(a^2) (a + 3) at x = (a - 3) / (a + 3); error 2^-53.9 */
static real erfc_fit(real x) {
    real xx = x * x;
    real odd = -0x1.dc75f10ffeb3ap-29;
    odd = mad(odd, xx, 0x1.4a272222e94c6p-25);
    odd = mad(odd, xx, -0x1.d29002e2b0c0fp-23);
    odd = mad(odd, xx, 0x1.0899f272d7c1dp-20);
    odd = mad(odd, xx, -0x1.3e41ef1a274b3p-18);
    odd = mad(odd, xx, 0x1.fdf54b5fb3fa4p-16);
    odd = mad(odd, xx, -0x1.2238db14946f6p-12);
    odd = mad(odd, xx, 0x1.8dae399666d2ap-9);
    odd = mad(odd, xx, -0x1.b78993d56419p-6);
    odd = mad(odd, xx, -0x1.3deb21415e7d9p-2);
    odd = mad(odd, xx, -0x1.c44c471baa368p-1);
    real even = -0x1.2f832e548b9a7p-29;
    even = mad(even, xx, 0x1.8634c3503a492p-25);
    even = mad(even, xx, -0x1.b31d4be418743p-22);
    even = mad(even, xx, 0x1.72cc778dfc7bap-19);
    even = mad(even, xx, -0x1.2515798baffb5p-16);
    even = mad(even, xx, 0x1.c324d104c6738p-14);
    even = mad(even, xx, -0x1.1f78df0c55cf8p-11);
    even = mad(even, xx, -0x1.3dd3e72c09471p-10);
    even = mad(even, xx, 0x1.e995f11b1c41bp-4);
    even = mad(even, xx, 0x1.2e326945de289p-1);
    return mad(mad(even, x, odd), x, 0x1.12f21ddd9f5e2p+0);
}

#endif
