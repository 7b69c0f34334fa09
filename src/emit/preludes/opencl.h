/* OpenCL C 1.2. The format is described in ../prelude.h. */
//@ target
#pragma OPENCL FP_CONTRACT OFF
#define RN_INLINE static inline __attribute__((always_inline))
#define RN_ALIGN(bytes) __attribute__((aligned(bytes)))
#define RN_ALIASES __attribute__((may_alias))
#ifdef POCL_DEVICE_ADDRESS_BITS /* PoCL makes a local object private if each item writes it first */
#define RN_KEEP_SHARED(object) (void)*(local volatile uchar *)object
#else
#define RN_KEEP_SHARED(object)
#endif
#define RN_ATOMIC_32(name) atomic_##name
#define RN_ATOMIC_64(name) atom_##name

//@ types
typedef uchar u8;
typedef ushort u16 RN_ALIASES;
typedef uint u32 RN_ALIASES;
typedef ulong u64 RN_ALIASES;
typedef char s8;
typedef short s16;
typedef int s32 RN_ALIASES;
typedef long s64 RN_ALIASES;
typedef float f32 RN_ALIASES;
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double f64 RN_ALIASES;
#endif
#if defined(cl_khr_int64_base_atomics) && defined(cl_khr_int64_extended_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
typedef u64 ptr;
typedef struct rn_launch {
    ulong global_size[3], global_offset[3], local_size[3], group_count[3];
    ulong begin[3], end[3]; /* the part of the launch to run */
    ulong rank, unused[2];
} rn_launch;

//@ group2=uchar2 group4=uchar4 : u8
//@ group2=ushort2 group4=ushort4 : u16
//@ group2=uint2 group4=uint4 : u32
//@ group2=ulong2 group4=ulong4 : u64 ptr
//@ group2=float2 group4=float4 : f32
//@ group2=double2 group4=double4 : f64
typedef $OP $NAME RN_ALIASES;

//@ packed : int float ptr
typedef struct __attribute__((packed)) RN_ALIASES { $T value; } $NAME;

//@ member => $0.s$1
//@ at_private=private at_local=local at_global=global at_constant=constant : int float ptr => *($OP $T *)($0)
//@ at_volatile_private=private at_volatile_local=local at_volatile_global=global at_volatile_constant=constant : int float ptr => *($OP volatile $T *)($0)
//@ at2_private=private at2_local=local at2_global=global at2_constant=constant : int float ptr => *($OP rn_group2_$T *)($0)
//@ at4_private=private at4_local=local at4_global=global at4_constant=constant : int float ptr => *($OP rn_group4_$T *)($0)
//@ load_unaligned_private=private load_unaligned_local=local load_unaligned_global=global load_unaligned_constant=constant : int float ptr => (($OP rn_packed_$T *)($0))->value
//@ store_unaligned_private=private store_unaligned_local=local store_unaligned_global=global : int float ptr => (($OP rn_packed_$T *)($0))->value = $1
//@ local_id=local_id group_id=group_id local_size=local_size thread_id=global_id : int => ($T)get_$OP($0)
//@ global_size global_offset group_count begin end : int => ($T)launch.$OP[$0]
//@ unlikely : bool => $0
//@ rank : int => ($T)launch.$OP
//@ printf_buffer : ptr => (ptr)rn_printf
//@ unroll => #pragma unroll $0
//@ unroll_never => #pragma unroll 1
//@ unroll_fully => #pragma unroll
//@ barrier => barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
//@ fence_group => mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
//@ fence_device => rn_device_fence()
//@ end_group_trip
RN_INLINE void $NAME(void) {
#ifdef POCL_DEVICE_ADDRESS_BITS /* or items may take different back edges, which PoCL miscompiles */
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

//@ device_fence
RN_INLINE void $NAME(void) {
#ifdef __NV_CL_C_VERSION /* NVIDIA's mem_fence() reaches only the group */
    __asm__ volatile("membar.gl;" ::: "memory");
#endif
    mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

//@ hide=r : u32
//@ hide=l : u64
RN_INLINE $T $NAME($T a) {
#ifdef __NV_CL_C_VERSION /* see pass_signed_fields() */
    __asm__("" : "+$OP"(a));
#endif
    return a;
}

//@ bitcast=float : f32/u32
//@ bitcast=uint : u32/f32
//@ bitcast=double : f64/u64 f64/ptr
//@ bitcast=ulong : u64/f64 ptr/f64
RN_INLINE $T $NAME($A a) {
    return as_$OP(a);
}

//@ umul_hi : u32 u64 => mul_hi(($T)$0, ($T)$1)
//@ smul_hi : u32 u64 => ($T)mul_hi(($S)$0, ($S)$1)
//@ popcount clz : int => $OP(($T)$0)
//@ abs=fabs sqrt rsqrt floor ceil trunc rint : float => $OP($0)
//@ fmin fmax : float => $OP($0, $1)
//@ fma : float => fma($0, $1, $2)
//@ acos asin atan cos exp exp10 exp2 log log10 log2 sin tan : f32 => $OP($0)
//@ native_cos native_exp native_exp10 native_exp2 native_log native_log10 native_log2 native_sin native_tan : f32 => $OP($0)
//@ native_powr : f32 => native_powr($0, $1)
//@ ctz : int
RN_INLINE $T $NAME($T a) {
    return popcount(($T)(~a & (a - 1)));
}

//@ udiv=/ urem=% : int
RN_INLINE $T $NAME($T a, $T b) {
    return a $OP (b ? b : 1);
}

//@ sdiv=/ srem=% : int
RN_INLINE $T $NAME($T a, $T b) {
    return ($T)(b + 1) > 1 ? ($T)(($S)a $OP ($S)b) : ($T)-a * (1 $OP 1);
}

//@ from_half : f32/u16
RN_INLINE f32 $NAME(u16 a) {
    return vload_half(0, (private half *)&a);
}

//@ to_half : u16/f32
RN_INLINE u16 $NAME(f32 a) {
    u16 r;
    vstore_half_rte(a, 0, (private half *)&r);
    return r;
}

//@ atomic_load_local=local atomic_load_global=global : int float ptr => *($OP volatile $T *)($0)
//@ atomic_store_local=local atomic_store_global=global : int float ptr => *($OP volatile $T *)($0) = $1
//@ atomic_add_local=local atomic_add_global=global : int => ($T)RN_ATOMIC_$BITS(add)(($OP volatile $T *)($0), ($T)$1)
//@ atomic_and_local=local atomic_and_global=global : int => ($T)RN_ATOMIC_$BITS(and)(($OP volatile $T *)($0), ($T)$1)
//@ atomic_or_local=local atomic_or_global=global : int => ($T)RN_ATOMIC_$BITS(or)(($OP volatile $T *)($0), ($T)$1)
//@ atomic_xor_local=local atomic_xor_global=global : int => ($T)RN_ATOMIC_$BITS(xor)(($OP volatile $T *)($0), ($T)$1)
//@ atomic_umin_local=local atomic_umin_global=global : int => ($T)RN_ATOMIC_$BITS(min)(($OP volatile $T *)($0), ($T)$1)
//@ atomic_umax_local=local atomic_umax_global=global : int => ($T)RN_ATOMIC_$BITS(max)(($OP volatile $T *)($0), ($T)$1)
//@ atomic_smin_local=local atomic_smin_global=global : int => ($T)RN_ATOMIC_$BITS(min)(($OP volatile $S *)($0), ($S)$1)
//@ atomic_smax_local=local atomic_smax_global=global : int => ($T)RN_ATOMIC_$BITS(max)(($OP volatile $S *)($0), ($S)$1)
//@ atomic_exchange_local=local atomic_exchange_global=global : int => ($T)RN_ATOMIC_$BITS(xchg)(($OP volatile $T *)($0), ($T)$1)
//@ atomic_compare_exchange_local=local atomic_compare_exchange_global=global : int => RN_ATOMIC_$BITS(cmpxchg)(($OP volatile $T *)($0), $2, $1)
//@ atomic_exchange_local=local atomic_exchange_global=global : float => rn_bitcast_$T_$U(RN_ATOMIC_$BITS(xchg)(($OP volatile $U *)($0), rn_bitcast_$U_$T($1)))
//@ atomic_compare_exchange_local=local atomic_compare_exchange_global=global : float => rn_bitcast_$T_$U(RN_ATOMIC_$BITS(cmpxchg)(($OP volatile $U *)($0), rn_bitcast_$U_$T($2), rn_bitcast_$U_$T($1)))
//@ atomic_add_local=local atomic_add_global=global : float => rn_add_in_$OP_$T(($OP volatile $U *)($0), $1)
//@ add_in_local=local add_in_global=global : float
RN_INLINE $T $NAME($OP volatile $U *p, $T a) {
    $U seen = *p, expected;
    do {
        expected = seen;
        seen = RN_ATOMIC_$BITS(cmpxchg)(p, expected, rn_bitcast_$U_$T(rn_bitcast_$T_$U(expected) + a));
    } while (seen != expected);
    return rn_bitcast_$T_$U(seen);
}
