/* Minimax polynomials. Written by fit.py: do not edit. */
/* clang-format off */
#if REAL_BITS == 32

/* (1 / gamma(1 + x) - 1) / x; error 2^-26.3 */
static real inverse_gamma_fit(real x) {
    real xx = x * x;
    real odd = -0x1.24fc4cp-10f;
    odd = mad(odd, xx, -0x1.3b6244p-7f);
    odd = mad(odd, xx, 0x1.5511fcp-3f);
    odd = mad(odd, xx, -0x1.4fcf4p-1f);
    real even = 0x1.d1d33p-8f;
    even = mad(even, xx, -0x1.598a58p-5f);
    even = mad(even, xx, -0x1.5817cp-5f);
    return mad(mad(even, x, odd), x, 0x1.2788dp-1f);
}

/* a times what Stirling's formula lacks of lgamma(a), at x = 1 / a^2; error 2^-32.3 */
static real stirling_fit(real x) {
    real p = -0x1.6a152cp-9f;
    p = mad(p, x, 0x1.555546p-4f);
    return p;
}

#else

/* (1 / gamma(1 + x) - 1) / x; error 2^-55.7 */
static real inverse_gamma_fit(real x) {
    real xx = x * x;
    real odd = -0x1.af70475998161p-23;
    odd = mad(odd, xx, -0x1.50272b33e4c8fp-20);
    odd = mad(odd, xx, 0x1.0c8aa741c1c2cp-13);
    odd = mad(odd, xx, -0x1.31711365a4f1cp-10);
    odd = mad(odd, xx, -0x1.3b4af28386f1fp-7);
    odd = mad(odd, xx, 0x1.5512320b439efp-3);
    odd = mad(odd, xx, -0x1.4fcf4026afa2bp-1);
    real even = 0x1.81b4ce3cc19dap-28;
    even = mad(even, xx, 0x1.301d468efd1e4p-20);
    even = mad(even, xx, -0x1.51ce1a3e4547fp-16);
    even = mad(even, xx, -0x1.c3650196c9872p-13);
    even = mad(even, xx, 0x1.d919c52a7dffep-8);
    even = mad(even, xx, -0x1.59af103c37b4ep-5);
    even = mad(even, xx, -0x1.5815e8fa26f4fp-5);
    return mad(mad(even, x, odd), x, 0x1.2788cfc6fb619p-1);
}

/* a times what Stirling's formula lacks of lgamma(a), at x = 1 / a^2; error 2^-55.3 */
static real stirling_fit(real x) {
    real p = 0x1.91c99528046c4p-11;
    p = mad(p, x, -0x1.377a2d350ae5ap-11);
    p = mad(p, x, 0x1.a018f9a95367dp-11);
    p = mad(p, x, -0x1.6c16c13d788b8p-9);
    p = mad(p, x, 0x1.55555555550b7p-4);
    return p;
}

#endif
