/* CUDA C, with no header. The format is described in ../prelude.h. */
//@ target
#define RN_INLINE static __device__ __forceinline__
#define RN_COPY memcpy
template <int size, int align> struct alignas(align) rn_bytes { unsigned char at[size]; };
#define RN_BYTES_PARAM(size, align) const __grid_constant__ rn_bytes<size, align>

//@ dynamic_local
extern __shared__ u8 $NAME[] RN_ALIGN(128);

//@ prefetch_bytes
RN_INLINE void $NAME(u64 address, u64 size) {
    for (u64 end = address + size; address < end; address = (address | 127) + 1)
        asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
}

//@ hide_local
RN_INLINE ptr $NAME(ptr p) {
    u32 address = (u32)__cvta_generic_to_shared(p);
    asm volatile("" : "+r"(address));
    return (ptr)__cvta_shared_to_generic(address);
}

//@ group2=2 group4=4 : int float ptr
struct alignas($OP * sizeof($T)) $NAME { $T at[$OP]; };

//@ local_id=threadIdx group_id=blockIdx local_size=blockDim : int => ($T)$OP.$1
//@ lane : u32 => ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32
//@ thread_id : int => ($T)blockIdx.$1 * blockDim.$1 + threadIdx.$1
//@ global_size global_offset group_count begin end : int => ($T)launch.$OP[$0]
//@ rank printf_buffer : int ptr => ($T)launch.$OP
//@ residence => __launch_bounds__($0, $1)
//@ unroll => #pragma unroll $0
//@ unroll_never => #pragma unroll 1
//@ unroll_fully => #pragma unroll
//@ unlikely : bool => __builtin_expect($0, 0)
//@ barrier => __syncthreads()
//@ fence_subgroup => __syncwarp(__activemask())
//@ fence_group => __threadfence_block()
//@ fence_device => __threadfence()
//@ ballot : u64 => (u64)__ballot_sync(__activemask(), $0)
//@ shuffle : int float => ($T)__shfl_sync(__activemask(), $0, $1)
//@ bitcast : f32/u32 => __uint_as_float($0)
//@ bitcast : u32/f32 => __float_as_uint($0)
//@ bitcast : f64/u64 => __longlong_as_double($0)
//@ bitcast : u64/f64 => (u64)__double_as_longlong($0)
//@ udiv=/ urem=% : int => ($T)($0 $OP $1)
//@ sdiv=/ srem=% : int => ($T)(($S)$0 $OP ($S)$1)
//@ umul_hi : u32 => __umulhi($0, $1)
//@ umul_hi : u64 => __umul64hi($0, $1)
//@ smul_hi : u64 => (u64)__mul64hi($0, $1)
//@ popcount : u64 => (u64)__popcll($0)
//@ popcount : int => ($T)__popc($0)
//@ clz : u64 => (u64)__clzll($0)
//@ clz : int => ($T)(__clz($0) - (32 - $BITS))
//@ ctz : u64 => (u64)__clzll(__brevll($0))
//@ ctz : int => ($T)__clz(__brev($0 | (u32)(1ull << $BITS)))
//@ abs=fabs sqrt rsqrt floor ceil trunc rint : f32 => $OPf($0)
//@ abs=fabs sqrt rsqrt floor ceil trunc rint : f64 => $OP($0)
//@ acos acosh asin asinh atan atanh cbrt cos cosh cospi erf erfc exp exp10 exp2 expm1 : f32 => $OPf($0)
//@ acos acosh asin asinh atan atanh cbrt cos cosh cospi erf erfc exp exp10 exp2 expm1 : f64 => $OP($0)
//@ lgamma log log10 log1p log2 round sin sinh sinpi tan tanh tgamma : f32 => $OPf($0)
//@ lgamma log log10 log1p log2 round sin sinh sinpi tan tanh tgamma : f64 => $OP($0)
//@ fmin fmax atan2 fmod hypot pow remainder : f32 => $OPf($0, $1)
//@ fmin fmax atan2 fmod hypot pow remainder : f64 => $OP($0, $1)
//@ ldexp : f32 => ldexpf($0, (s32)$1)
//@ ldexp : f64 => ldexp($0, (s32)$1)
//@ sincos : f32 => rn_sine_and_cosine_f32($0, $1)
//@ native_sin=sin native_cos=cos native_tan=tan native_exp=exp native_exp10=exp10 : f32 => __$OPf($0)
//@ native_log=log native_log2=log2 native_log10=log10 : f32 => __$OPf($0)
//@ native_exp2 : f32 => exp2f($0)
//@ native_powr : f32 => __powf($0, $1)
//@ fma : f32 => fmaf($0, $1, $2)
//@ fma : f64 => fma($0, $1, $2)
//@ pick_bytes : u32 => __byte_perm($0, $1, $2)
//@ pair_smin=mins pair_smax=maxs pair_umin=minu pair_umax=maxu : u32 => __v$OP2($0, $1)
//@ halves_add=add halves_sub=sub halves_mul=mul : u32
RN_INLINE u32 $NAME(u32 a, u32 b) {
    asm("$OP.rn.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

//@ hide=r : u32
//@ hide=l : u64
RN_INLINE $T $NAME($T a) {
    asm("" : "+$OP"(a));
    return a;
}

//@ dot4=u32.s32 dot4_signed=s32.s32 dot4_unsigned=u32.u32 : u32
RN_INLINE u32 $NAME(u32 a, u32 b, u32 c) {
    asm("dp4a.$OP %0, %1, %2, %0;" : "+r"(c) : "r"(a), "r"(b));
    return c;
}

//@ dot2_low=lo.s32.u32 dot2_high=hi.s32.u32 dot2_signed=lo.s32.s32 : u32
RN_INLINE u32 $NAME(u32 a, u32 b, u32 c) {
    asm("dp2a.$OP %0, %1, %2, %0;" : "+r"(c) : "r"(a), "r"(b));
    return c;
}

//@ sine_and_cosine : f32
RN_INLINE f32 $NAME(f32 a, ptr cosine) {
    f32 sine;
    sincosf(a, &sine, (f32 *)cosine);
    return sine;
}

//@ from_half : f32/u16
RN_INLINE f32 $NAME(u16 a) {
    f32 r;
    asm("cvt.f32.f16 %0, %1;" : "=f"(r) : "h"(a));
    return r;
}

//@ to_half : u16/f32
RN_INLINE u16 $NAME(f32 a) {
    u16 r;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(r) : "f"(a));
    return r;
}

//@ atomic_add=Add atomic_and=And atomic_or=Or atomic_xor=Xor atomic_umin=Min atomic_umax=Max : int float => atomic$OP(($T *)($0), $1)
//@ atomic_smin=Min atomic_smax=Max : int => ($T)atomic$OP(($S *)($0), ($S)$1)
//@ atomic_load : int float ptr => *($T volatile *)($0)
//@ atomic_store : int float ptr => *($T volatile *)($0) = $1
//@ atomic_exchange : int f32 => atomicExch(($T *)($0), $1)
//@ atomic_exchange : f64 => __longlong_as_double(atomicExch((u64 *)($0), __double_as_longlong($1)))
//@ atomic_compare_exchange : int => atomicCAS(($T *)($0), $2, $1)
//@ atomic_compare_exchange : f32 => __uint_as_float(atomicCAS((u32 *)($0), __float_as_uint($2), __float_as_uint($1)))
//@ atomic_compare_exchange : f64 => __longlong_as_double(atomicCAS((u64 *)($0), __double_as_longlong($2), __double_as_longlong($1)))
