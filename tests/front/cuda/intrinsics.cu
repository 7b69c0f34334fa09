/* Integer, floating-point and half intrinsics. */
#include "check.cuh"

#include <cuda_fp16.h>

KERNEL(bits) {
    unsigned x = OPAQUE(0x12345678);
    CHECK(__brev(x) == 0x1e6a2c48 && __brevll(x) == 0x1e6a2c4800000000 && __popc(x) == 13);
    CHECK(__clz(x) == 3 && __clzll(x) == 35 && __ffs(x) == 4 && __ffs(x - x) == 0);
    CHECK(__byte_perm(x, 0xaabbccdd, 0x7053) == 0xaa78cc12);
    CHECK(__funnelshift_l(x, 1, 36) == 0x11 && __funnelshift_lc(x, 1, 36) == x);
    CHECK(__funnelshift_r(x, 1, 4) == 0x11234567 && __funnelshift_rc(x, 1, 99) == 1);
    CHECK(__mul24(x | 0xffffff, 3) == -3 && __umul24(x, 1) == 0x345678 && __umulhi(x, 256) == 0x12);
    CHECK(__sad(-(int)x, 2, 1) == x + 3 && __rhadd(-1, OPAQUE(-2)) == -1 && abs(-(int)x) == x);
}

KERNEL(packed) {
    unsigned a = OPAQUE(0x80ff7f01), b = 0x8001ff02;
    CHECK(__vadd4(a, b) == 0x00007e03 && __vaddus4(a, b) == 0xffffff03);
    CHECK(__vaddss4(a, b) == 0x80007e03 && __vsubss4(a, b) == 0x00fe7fff);
    CHECK(__vsubus4(a, b) == 0x00fe0000 && __vsub2(a, b) == 0x00fe7fff);
    CHECK(__vabs4(a) == 0x80017f01 && __vabsss4(a) == 0x7f017f01 && __vnegss4(a) == 0x7f0181ff);
    CHECK(__vavgu4(a, b) == 0x8080bf02 && __vhaddu4(a, b) == 0x8080bf01);
    CHECK(__vavgs4(a, 0x00fe0000) == 0xc0fe4001);
    CHECK(__vmaxs4(a, b) == 0x80017f02 && __vminu2(a, b) == 0x80017f01);
    CHECK(__vcmpgts4(a, b) == 0x0000ff00 && __vsetgeu4(a, b) == 0x01010000);
    CHECK(__vcmpeq4(a, b) == 0xff000000 && __vabsdiffu4(a, b) == 0x00fe8001);
    CHECK(__vsadu4(a, b) == 383 && __vsads4(a, b) == 131);
    CHECK(__dp4a(a, b, 1u) == 49027 && __dp4a((int)a, (int)b, 1) == 16259);
    CHECK(__dp2a_lo((int)a, (int)b, 0) == 97539 && __dp2a_hi(a, b, 0u) == 4259457);
    CHECK(__dp4a(make_char4(1, -2, 3, 4), make_char4(5, 6, 7, 8), 0) == 46);
}

__device__ bool is_near(double x, double y) { return fabs(x - y) < 1e-5 * fabs(y); }

KERNEL(reals) {
    float x = OPAQUE(2.5f);
    CHECK(__float2int_rn(x) == 2 && __float2int_ru(x) == 3 && __float2uint_rd(-x) == 0);
    CHECK(__int2float_rz(OPAQUE(0x7fffffff)) == 2147483520.0f && __float2int_rz(x * 1e9f) == INT_MAX);
    CHECK(roundf(x) == 3 && lrintf(x) == 2 && __saturatef(x) == 1 && fmodf(x, 1) == 0.5f);
    CHECK(__float_as_int(x) == 0x40200000 && isnan(sqrtf(-x)) && max(x, 1.0f) == x);
    float third = OPAQUE(1.0f) / 3;
    CHECK(__fadd_rn(__fmul_rn(third, 3), -1) == 0 && __fmaf_rn(third, 3, -1) > 0);
    float sine, cosine;
    int exponent;
    sincosf(x, &sine, &cosine);
    CHECK(is_near(sine, 0.598472144) && is_near(cosine, -0.801143616));
    CHECK(frexpf(x, &exponent) == 0.625f && exponent == 2 && is_near(pow(x, 3), 15.625));
    CHECK(is_near(expf(x), 12.18249396) && is_near(__expf(x), 12.18249396));
    CHECK(is_near(rsqrtf(x), 0.632455532) && is_near(normcdff(x), 0.993790335));
}

KERNEL(halves) {
    half h = __float2half(OPAQUE(0.1f));
    CHECK(__half_as_ushort(h) == 0x2e66 && __half_as_ushort(__float2half_ru(OPAQUE(0.1f))) == 0x2e67);
    half2 v = __floats2half2_rn(OPAQUE(1.5f), -2);
    v += __hmul2(v, v);
    float2 wide = __half22float2(__hfma2(v, __float2half2_rn(2), -v));
    CHECK(wide.x == 3.75f && wide.y == 2 && __hgt(v.x, v.y) && __half2int_rn(v.x) == 4);
    CHECK(__low2float(__hlt2(__lowhigh2highlow(v), v)) == 1 && (float)__hadd_sat(v.x, h) == 1);
}

int main() {
    RUN(bits), RUN(packed), RUN(reals), RUN(halves);
    return failures;
}
