/* Scalar operations for gcc and clang. The format is described in ../prelude.h. */
//@ target
#define RN_INLINE static inline __attribute__((always_inline))
#define RN_COPY __builtin_memcpy
typedef _Bool bool;

//@ global_size global_offset local_size group_count begin end : int => ($T)launch->$OP[$0]
//@ rank printf_buffer : int ptr => ($T)launch->$OP
//@ fence_subgroup fence_group => (void)0
//@ fence_device => __atomic_thread_fence(__ATOMIC_SEQ_CST)
//@ abs=fabs sqrt floor ceil trunc rint : f32 => __builtin_$OPf($0)
//@ abs=fabs sqrt floor ceil trunc rint : f64 => __builtin_$OP($0)
//@ fma : f32 => __builtin_fmaf($0, $1, $2)
//@ fma : f64 => __builtin_fma($0, $1, $2)
//@ unlikely : bool => __builtin_expect($0, 0)
//@ rarely : float vfloat => ($0)
//@ rsqrt : f32 => 1 / __builtin_sqrtf($0)
//@ rsqrt : f64 => 1 / __builtin_sqrt($0)
//@ umul_hi : u64 => (u64)((unsigned __int128)$0 * $1 >> 64)
//@ smul_hi : u64 => (u64)((__int128)(s64)$0 * (s64)$1 >> 64)
//@ popcount : int => ($T)__builtin_popcountll($0)
//@ fmin=< fmax=> : float
RN_INLINE $T $NAME($T a, $T b) {
    return a $OP b || b != b ? a : b;
}

//@ clz : int
RN_INLINE $T $NAME($T a) {
    return a ? __builtin_clzll(a) - (64 - $BITS) : $BITS;
}

//@ ctz : int
RN_INLINE $T $NAME($T a) {
    return a ? __builtin_ctzll(a) : $BITS;
}

//@ udiv=/ urem=% : int
RN_INLINE $T $NAME($T a, $T b) {
    return a $OP (b ? b : 1);
}

//@ sdiv=/ srem=% : int
RN_INLINE $T $NAME($T a, $T b) {
    return ($T)(b + 1) > 1 ? ($T)(($S)a $OP ($S)b) : ($T)-a * (1 $OP 1);
}

//@ resize : f32/f64
RN_INLINE f32 $NAME(f64 a) {
    f32 r = (f32)a;
    __asm__("" : "+g"(r)); /* gcc 12 vectorises (double)(float)a to a */
    return r;
}

//@ from_half : f32/u16
RN_INLINE f32 $NAME(u16 a) {
    u32 size = (u32)(a & 0x7fff) << 13;
    size = size >= 0xf800000 ? size | 0x7f800000 : rn_bitcast_u32_f32(rn_bitcast_f32_u32(size) * 0x1p112f);
    return rn_bitcast_f32_u32(size | (u32)(a >> 15) << 31);
}

//@ to_half : u16/f32
RN_INLINE u16 $NAME(f32 a) {
    u32 bits = rn_bitcast_u32_f32(a), size = bits & 0x7fffffff;
    if (size >= 0x477ff000)
        size = size > 0x7f800000 ? 0x7e00 : 0x7c00;
    else if (size < 0x38800000) /* the addition rounds to a multiple of the least half */
        size = rn_bitcast_u32_f32(rn_bitcast_f32_u32(size) + 0.5f) - 0x3f000000;
    else
        size = (size - 0x38000000 + 0xfff + (size >> 13 & 1)) >> 13;
    return (u16)(size | bits >> 31 << 15);
}

//@ atomic_add=add atomic_and=and atomic_or=or atomic_xor=xor : int => __atomic_fetch_$OP(($T *)($0), $1, __ATOMIC_RELAXED)
//@ atomic_load : int float ptr
RN_INLINE $T $NAME(ptr p, $T r) {
    __atomic_load(($T *)p, &r, __ATOMIC_RELAXED);
    return r;
}

//@ atomic_store atomic_exchange : int float ptr
RN_INLINE $T $NAME(ptr p, $T a) {
    $T r;
    __atomic_exchange(($T *)p, &a, &r, __ATOMIC_RELAXED);
    return r;
}

//@ atomic_compare_exchange : int float ptr
RN_INLINE $T $NAME(ptr p, $T a, $T expected) {
    __atomic_compare_exchange(($T *)p, &expected, &a, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return expected;
}

//@ atomic_add : float
RN_INLINE $T $NAME(ptr p, $T a) {
    $T r = rn_atomic_load_$T(p, a), sum;
    do
        sum = r + a;
    while (!__atomic_compare_exchange(($T *)p, &r, &sum, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    return r;
}

//@ atomic_smin=smin atomic_smax=smax atomic_umin=umin atomic_umax=umax : int
RN_INLINE $T $NAME(ptr p, $T a) {
    $T r = rn_atomic_load_$T(p, a);
    while (rn_$OP_$T(r, a) != r && !__atomic_compare_exchange_n(($T *)p, &r, a, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
    return r;
}

//@ prefetch_line => __builtin_prefetch($0)
