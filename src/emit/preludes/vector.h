/* Registers through the vector extensions of gcc and clang alone, right on any CPU. A mask is a
 * vector of zeros and minus ones. The format is described in ../prelude.h. */
//@ vector_types
#define RN_VECTOR(E) typedef E v##E __attribute__((vector_size($BYTES))), \
    v##E##_unaligned __attribute__((vector_size($BYTES), aligned(1), may_alias));
RN_VECTOR(u8) RN_VECTOR(u16) RN_VECTOR(u32) RN_VECTOR(u64) RN_VECTOR(f32) RN_VECTOR(f64)
RN_VECTOR(s8) RN_VECTOR(s16) RN_VECTOR(s32) RN_VECTOR(s64)
#ifdef __clang__
#define RN_PERMUTE(U, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#define RN_SOURCE "v" /* given the choice, clang always takes memory */
#else
#define RN_PERMUTE(U, a, b, ...) __builtin_shuffle(a, b, (U){__VA_ARGS__})
#define RN_SOURCE "vm"
#endif

//@ mask_types
typedef vs8 m8;
typedef vs16 m16;
typedef vs32 m32;
typedef vs64 m64;

//@ splat : vint vfloat => ($E)$0 - ($T){0}
//@ splat : mask => ($T){0} - ($SE)$0
//@ add=+ sub=- mul=* and=& or=| xor=^ fdiv=/ : vint vfloat mask => $0 $OP $1
//@ neg=- not=~ : vint vfloat mask => $OP$0
//@ shl_const=<< ushr_const=>> udiv_const=/ urem_const=% : vint => $0 $OP $1
//@ sshr_const=>> sdiv_const=/ srem_const=% : vint => ($T)(($S)$0 $OP $1)
//@ shl=<< ushr=>> : vint => $0 $OP ($1 & ($BITS - 1))
//@ sshr : vint => ($T)(($S)$0 >> ($S)($1 & ($BITS - 1)))
//@ eq=== ne=!= flt=< fle=<= : vf64
RN_INLINE m64 $NAME(vf64 a, vf64 b) {
    m64 m = (m64)(a $OP b);
#if defined __SSE2__ && !defined __SSE4_2__
    __asm__("" : "+x"(m)); /* gcc 12 merges these into selects that SSE2 lacks, and crashes */
#endif
    return m;
}

//@ eq=== ne=!= ult=< ule=<= flt=< fle=<= : vint vfloat => ($M)($0 $OP $1)
//@ slt=< sle=<= : vint => ($M)(($S)$0 $OP ($S)$1)
//@ abs : vfloat => ($T)(($U)$0 & ~($U){0} >> 1)
//@ rsqrt : vfloat => 1 / rn_sqrt_$T($0)
//@ reinterpret : vint vfloat => ($T)$0
//@ bitcast : vint/vfloat vfloat/vint => ($T)$0
//@ from_signed : vfloat/vint => __builtin_convertvector(($AS)$0, $T)
//@ from_unsigned to_unsigned : vfloat/vint vint/vfloat => __builtin_convertvector($0, $T)
//@ to_signed : vint/vfloat => ($T)__builtin_convertvector($0, $S)
//@ permute : vint vfloat => RN_PERMUTE($U, ($0), ($1), $2)
//@ load : vint vfloat => ($T)*($T_unaligned *)($0)
//@ store : vint vfloat => *($T_unaligned *)($0) = $1
//@ select : vint vfloat
RN_INLINE $T $NAME($M m, $T a, $T b) {
    return ($T)((($U)a & ($U)m) | (($U)b & ~($U)m));
}

//@ any : mask
RN_INLINE bool $NAME($T m) {
    return (((vu64)m)[0] | ((vu64)m)[1]) != 0;
}

//@ mask_bits : mask
RN_INLINE u64 $NAME($T m) {
    u64 bits = 0;
    for (int i = 0; i < $N; i++)
        bits |= (u64)(m[i] & 1) << i;
    return bits;
}

//@ bits_mask : m8
RN_INLINE m8 $NAME(u64 bits) {
    vu64 bytes = (bits - (vu64){0}) >> ((vu64)(vu8){$IOTA} & 255) & 255;
    bytes |= bytes << 8;
    bytes |= bytes << 16;
    bytes |= bytes << 32;
    return (m8)((vu8)(bytes & 0x8040201008040201) != 0);
}

//@ bits_mask : mask
RN_INLINE $T $NAME(u64 bits) {
    $U places = 1 << ($U){$IOTA};
    return ($T)((places & ($E)bits) == places);
}

//@ umin=< umax=> : vint
RN_INLINE $T $NAME($T a, $T b) {
    return b ^ ((a ^ b) & ($T)(a $OP b));
}

//@ smin=< smax=> : vint
RN_INLINE $T $NAME($T a, $T b) {
    return b ^ ((a ^ b) & ($T)(($S)a $OP ($S)b));
}

//@ fmin=< fmax=> : vfloat
RN_INLINE $T $NAME($T a, $T b) {
    return rn_select_$T(($M)((a $OP b) | (b != b)), a, b);
}

//@ lesser=< greater=> : vfloat
RN_INLINE $T $NAME($T a, $T b) {
    return rn_select_$T(($M)(a $OP b), a, b);
}

//@ abs : vint
RN_INLINE $T $NAME($T a) {
    return rn_smax_$T(a, -a);
}

//@ rotate_const : vint
RN_INLINE $T $NAME($T a, int count) {
    return a << count | a >> ($BITS - count);
}

//@ rotate : vint
RN_INLINE $T $NAME($T a, $T b) {
    return a << (b & ($BITS - 1)) | a >> (-b & ($BITS - 1));
}

//@ uadd_sat : vint
RN_INLINE $T $NAME($T a, $T b) {
    return rn_umin_$T(a, ~b) + b;
}

//@ usub_sat : vint
RN_INLINE $T $NAME($T a, $T b) {
    return rn_umax_$T(a, b) - b;
}

//@ sadd_sat=+ ssub_sat=- : vint
RN_INLINE $T $NAME($T a, $T b) {
    $T r = a $OP b;
    $T overflows = ($T)(($S)((a ^ r) & (0 $OP 1 > 0 ? b ^ r : a ^ b)) >> ($BITS - 1));
    return r ^ ((r ^ ((~($T){0} >> 1) + (a >> ($BITS - 1)))) & overflows);
}

//@ umul_hi : vu32
RN_INLINE vu32 $NAME(vu32 a, vu32 b) {
    vu64 even = ((vu64)a & 0xffffffff) * ((vu64)b & 0xffffffff), odd = ((vu64)a >> 32) * ((vu64)b >> 32);
    return (vu32)(even >> 32 | (odd & 0xffffffff00000000));
}

//@ dot4 : vu32
RN_INLINE vu32 $NAME(vu32 a, vu32 b, vu32 c) {
    vu32 even = (vu32)(((vu16)a & 255) * (vu16)((vs16)((vu16)b << 8) >> 8));
    vu32 odd = (vu32)(((vu16)a >> 8) * (vu16)((vs16)b >> 8));
    return c + (vu32)(((vs32)(even << 16) >> 16) + ((vs32)even >> 16) + ((vs32)(odd << 16) >> 16) + ((vs32)odd >> 16));
}

//@ popcount : vint
RN_INLINE $T $NAME($T a) {
    const $E ones = ($E)-1;
    a -= a >> 1 & ($E)(ones / 3);
    a = (a & ($E)(ones / 5)) + (a >> 2 & ($E)(ones / 5));
    return ((a + (a >> 4)) & ($E)(ones / 17)) * ($E)(ones / 255) >> ($BITS - 8);
}

//@ ctz : vint
RN_INLINE $T $NAME($T a) {
    return rn_popcount_$T(~a & (a - 1));
}

//@ clz sqrt floor ceil trunc rint : vint vfloat
RN_INLINE $T $NAME($T a) {
    for (int i = 0; i < $N; i++)
        a[i] = $LANE;
    return a;
}

//@ sdiv udiv srem urem smul_hi umul_hi : vint
RN_INLINE $T $NAME($T a, $T b) {
    for (int i = 0; i < $N; i++)
        a[i] = $LANE;
    return a;
}

//@ fma : vfloat
RN_INLINE $T $NAME($T a, $T b, $T c) {
    for (int i = 0; i < $N; i++)
        a[i] = $LANE;
    return a;
}

//@ low_zext=0 low_sext=1 : vu16/vu8 vu32/vu16 vu64/vu32
RN_INLINE $T $NAME($A a) {
    return rn_interleave_$A(a, $OP ? ($A)(($AS)a < 0) : ($A){0});
}

//@ interleave : vu8
#define $NAME(a, b) (vu16)RN_PERMUTE(vu8, a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23)

//@ interleave : vu16
#define $NAME(a, b) (vu32)RN_PERMUTE(vu16, a, b, 0, 8, 1, 9, 2, 10, 3, 11)

//@ interleave : vu32
#define $NAME(a, b) (vu64)RN_PERMUTE(vu32, a, b, 0, 4, 1, 5)

//@ low_zext low_sext : vu32/vu8
#define $NAME(a) rn_$OP_vu32_vu16(rn_$OP_vu16_vu8(a))

//@ low_zext low_sext : vu64/vu8 vu64/vu16
#define $NAME(a) rn_$OP_vu64_vu32(rn_$OP_vu32_$A(a))

//@ low_resize : vfloat/vfloat
//@ low_from_signed low_from_unsigned low_from_half : vfloat/vint
//@ low_to_signed low_to_unsigned low_to_half : vint/vfloat
RN_INLINE $T $NAME($A a) {
    $T r = {0};
#pragma GCC unroll 16
    for (int i = 0; i < $N && i < $BYTES / sizeof a[0]; i++)
        r[i] = $LANE;
    return r;
}

//@ load2=2 load4=4 load8=8 : vint vfloat
RN_INLINE $T $NAME(ptr p) {
    u64 bytes = 0;
    RN_COPY(&bytes, p, $OP);
    return ($T)(vu64){bytes};
}

//@ store2=2 store4=4 store8=8 : vint vfloat
RN_INLINE void $NAME(ptr p, $T a) {
    u64 bytes = ((vu64)a)[0];
    RN_COPY(p, &bytes, $OP);
}

//@ load_some : vint vfloat
static __attribute__((noinline)) $T $NAME(ptr p, u64 bits) {
    $T r = {0};
    for (; bits; bits &= bits - 1)
        RN_COPY(($E *)&r + __builtin_ctzll(bits), p + __builtin_ctzll(bits) * sizeof r[0], sizeof r[0]);
    return r;
}

//@ store_some : vint vfloat
static __attribute__((noinline)) void $NAME(ptr p, u64 bits, $T a) {
    const u64 word = (1 << 64 / $BITS) - 1;
    while (bits) {
        int at = __builtin_ctzll(bits);
        if ((bits >> at & word) == word) {
            RN_COPY(p + at * sizeof a[0], ($E *)&a + at, 8);
            bits ^= word << at;
        } else {
            RN_COPY(p + at * sizeof a[0], ($E *)&a + at, sizeof a[0]);
            bits &= bits - 1;
        }
    }
}

//@ store_packed : vint vfloat
RN_INLINE void $NAME(ptr p, $M m, $T a) {
    for (u64 bits = rn_mask_bits_$M(m); bits; bits &= bits - 1, p += sizeof a[0])
        RN_COPY(p, ($E *)&a + __builtin_ctzll(bits), sizeof a[0]);
}

//@ load_masked : vint vfloat
/* With one lane enabled, all of its page can be read. The compiler must not see the object. */
RN_INLINE $T $NAME(ptr p, $M m) {
    __asm__("" : "+r"(p));
    if (__builtin_expect((u64)p % 4096 <= 4096 - $BYTES && rn_any_$M(m), 1))
        return *($T_unaligned *)p;
    return rn_load_some_$T(p, rn_mask_bits_$M(m));
}

//@ store_masked : vint vfloat
RN_INLINE void $NAME(ptr p, $M m, $T a) {
    if (__builtin_expect(rn_any_$M(~m), 0))
        rn_store_some_$T(p, rn_mask_bits_$M(m), a);
    else
        *($T_unaligned *)p = a;
}

//@ gather look_up_each : vu8
static __attribute__((noinline)) vu8 $NAME(ptr p, vu8 offsets, m8 m) {
    u64 bits = rn_mask_bits_m8(m);
    u8 r[$N];
    if (bits == ~0ull >> (64 - $N))
#pragma GCC unroll 8
        for (int i = 0; i < $N; i++)
            ((volatile u8 *)r)[i] = p[((volatile s8 *)&offsets)[i]];
    else
        for (; bits; bits &= bits - 1)
            r[__builtin_ctzll(bits)] = p[(s8)offsets[__builtin_ctzll(bits)]];
    return *(vu8_unaligned *)r;
}

//@ gather : vint vfloat
static __attribute__((noinline)) $T $NAME(ptr p, $U offsets, $M m) {
    $T r = {0};
    for (int i = 0; i < $N; i++)
        if (m[i])
            r[i] = rn_load_unaligned_$E(p + ($SE)offsets[i]);
    return r;
}

//@ scatter : vint vfloat
static __attribute__((noinline)) void $NAME(ptr p, $U offsets, $M m, $T a) {
    for (u64 bits = rn_mask_bits_$M(m); bits; bits &= bits - 1)
        rn_store_unaligned_$E(p + ($SE)offsets[__builtin_ctzll(bits)], a[__builtin_ctzll(bits)]);
}

//@ gather_rows# : vint
/* Long rows of all lanes are worth code of their own. */
RN_INLINE void $NAME(ptr p, $T offsets, u64 bits, ptr rows) {
    if ($OP < 32 || !__builtin_constant_p(bits) || bits != ~0ull >> (64 - $N))
        return rn_gather_some_rows$OP_$T(p, offsets, bits, rows);
#pragma GCC unroll 16
    for (int i = 0; i < $N; i++)
        RN_COPY(rows + i * $OP, (ptr)((u64)p + ($SE)offsets[i]), $OP);
}

//@ gather_some_rows# : vint
/* The sum is of integers, because p is null when the offsets are whole addresses. */
static __attribute__((noinline)) void $NAME(ptr p, $T offsets, u64 bits, ptr rows) {
    for (; bits; bits &= bits - 1)
        RN_COPY(rows + __builtin_ctzll(bits) * $OP, (ptr)((u64)p + ($SE)offsets[__builtin_ctzll(bits)]), $OP);
}

//@ scatter_rows# : vint
static __attribute__((noinline)) void $NAME(ptr p, $T offsets, u64 bits, ptr rows) {
    for (; bits; bits &= bits - 1)
        RN_COPY((ptr)((u64)p + ($SE)offsets[__builtin_ctzll(bits)]), rows + __builtin_ctzll(bits) * $OP, $OP);
}
