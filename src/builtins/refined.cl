/* Division and square roots for targets whose own are a few ulp off, and whose division fails for
 * divisors past 2^126. Each adds a Newton step, unless that meets a zero, an infinity or a NaN. */
//@ emulated_fdiv emulated_sqrt

float emulated_fdiv(float a, float b) {
    float scale = fabs(b) > 0x1p126f ? 0.25f : 1.0f;
    a *= scale;
    b *= scale;
    float inverse = 1.0f / b, rough = a * inverse;
    float better = mad(mad(-b, rough, a), inverse, rough);
    return fabs(better) > 0.0f ? better : rough;
}

float emulated_sqrt(float x) {
    float rough = sqrt(x);
    float better = mad(mad(-rough, rough, x), 0.5f * rsqrt(x), rough);
    return better > 0.0f ? better : rough;
}
