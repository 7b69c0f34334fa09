/* Constant expressions, which are lowered as running code is. The file passes if it is accepted. */
#define CHECK(...) _Static_assert(__VA_ARGS__, #__VA_ARGS__)
#define SAME(a, b) CHECK(all((a) == (b)))
#define BITS(h) as_ushort((half)(h))

CHECK(-1 % 768 == -1 && -7 / 2 == -3 && -1 / 2u == 0x7fffffff);
CHECK(INT_MAX + 1 == INT_MIN && 1 << 33 == 2 && 1L << 33 == 0x200000000 && -8 >> 1 == -4);
CHECK((char)200 == -56 && (uchar)-1 == 255 && (bool)0.5f == 1 && (ulong)-1 == ULONG_MAX);
CHECK(-1 < 0 && !(-1 < 0u) && -1L < 0u && (uchar)255 + 1 == 256 && ~(uchar)0 == -1);
CHECK('\n' == 10 && '\377' == -1 && '\x41' == 'A' && 'ab' == 0x6162 && 0b101 == 5 && 017 == 15);
CHECK(as_uint(0.1f) == 0x3dcccccd && as_uint(-0.0f) == 0x80000000 && 0x1.8p1 == 3);
CHECK(as_uint(1.0000000596046447755f) == 0x3f800001); /* not rounded through double */
CHECK(NAN != NAN && !(NAN >= 0) && !!NAN && !-0.0f && INFINITY > FLT_MAX && M_PI_F == (float)M_PI);

enum { FIRST = -2, SECOND, AFTER = SECOND + 5 };
constant int known = AFTER * 2;
constant int4 four = (int4)(1, (int2)(2, 3), 4);
CHECK(known == 8 && four.w == 4 && four[1] == 2);

SAME(four.wzyx, (int4)(4, 3, 2, 1));
SAME(four.s3210.odd, (int2)(3, 1));
SAME(four.xyz.hi.x + four.rg, (int2)(4, 5));
SAME(four > 2, (int4)(0, 0, -1, -1));
SAME(four - 3 ? four : 9, (int4)(1, 2, 9, 9));
SAME((uchar2)(200) + (uchar)100, (uchar2)(44));
SAME((uchar2)(1) << 9, (uchar2)(2));
SAME((int2)(true), (int2)(-1));
SAME((float2)(0.0f, NAN) || 0, (int2)(0, -1));

CHECK(BITS(1.0h + 1) == 0x4000 && BITS(-HALF_MIN) == 0x8400 && BITS(65520) == 0x7c00);
CHECK(BITS(1 + 0x1p-11 + 0x1p-40) == 0x3c01 && BITS(1 + 0x1p-11) == 0x3c00 && BITS(1e300) == 0x7c00);
CHECK(BITS(fma(0x1.008p0h, 0x1.4p0h, 0x1p-24h)) == 0x3d03);
CHECK(BITS(fma(0x1.018p0h, 0x1.4p0h, -0x1p-24h)) == 0x3d07 && isinf(fma(1.0h, (half)INFINITY, 1.0h)));
CHECK(!isnormal(0x1p-15h) && isnormal(0x1p-15f) && signbit(-0.0h));

CHECK(convert_uchar_sat(-1) == 0 && convert_uchar_sat(256u) == 255 && convert_char_sat(-200L) == -128);
CHECK(convert_int_sat(UINT_MAX) == INT_MAX && convert_ulong_sat((char)-1) == 0);
CHECK(convert_int_sat(3e9f) == INT_MAX && convert_int_sat(-3e9f) == INT_MIN);
CHECK(convert_int_sat(NAN) == 0 && convert_uint_sat(NAN) == 0 && convert_uchar_sat(255.9f) == 255);
CHECK(convert_long_sat(0x1p63) == LONG_MAX && convert_ulong_sat(0x1p63f) == 1UL << 63);
CHECK(convert_int_rte(2.5f) == 2 && convert_int_rtp(2.1f) == 3 && convert_int_rtn(-2.1) == -3);
CHECK(as_uint((uchar4)(1, 2, 3, 4)) == 0x04030201 && as_ushort4(0x0004000300020001).z == 3);
SAME(as_float3((int4)(0x3f800000)), (float3)(1));

CHECK(abs(INT_MIN) == 0x80000000u && abs_diff((char)-128, (char)127) == 255);
CHECK(hadd(UINT_MAX, UINT_MAX) == UINT_MAX && hadd(-1, 0) == -1 && rhadd(-1, 0) == 0);
CHECK(add_sat((uchar)250, 10) == 255 && sub_sat(1u, 2u) == 0 && clamp(-5, 0, 9) == 0);
CHECK(mad_hi(-1, 1, 5) == 4 && mul_hi(1UL << 63, 4UL) == 2 && mad24(3, -4, 1) == -11);
CHECK(rotate((uchar)0x81, 1) == 3 && clz((short)1) == 15 && ctz(8) == 3 && ctz(0L) == 64);
CHECK(upsample((char)-1, (uchar)2) == -254 && bitselect(0xf0, 0x0f, 0x3c) == 0xcc);
CHECK(select(1, 2, 5) == 2 && select((int2)(1), (int2)(2), (int2)(5, -5)).x == 1);
CHECK(any((int2)(1, -1)) && !all((int2)(1, -1)) && !any(1));
CHECK(copysign(2.0f, -0.0f) == -2 && step(1.0f, 1.0f) == 1 && fmin(NAN, 1.0f) == 1);
CHECK(isinf(-INFINITY) && !isfinite(NAN) && isunordered(1.0f, NAN) && !islessgreater(NAN, 1.0f));
SAME(isnan((double2)(0, NAN)), (long2)(0, -1));
SAME(shuffle2(four, -four, (uint2)(9, 7)), (int2)(2, -4));
