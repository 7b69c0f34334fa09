/* Scalar operations that C and CUDA spell alike. The format is described in ../prelude.h. */
//@ types
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef signed char s8;
typedef short s16;
typedef int s32;
typedef long long s64;
typedef float f32;
typedef double f64;
typedef u8 *ptr;
typedef struct rn_launch {
    u64 global_size[3], global_offset[3], local_size[3], group_count[3];
    u64 begin[3], end[3]; /* the part of the launch to run */
    u64 rank, printf_buffer, status_word;
} rn_launch;
#define RN_ALIGN(bytes) __attribute__((aligned(bytes)))

//@ at : int float ptr => *($T *)($0)
//@ at_volatile : int float ptr => *($T volatile *)($0)
//@ at2=2 at4=4 : int float ptr => *(rn_group$OP_$T *)($0)
//@ member => $0.at[$1]
//@ offset : int => $0 + ($S)$1
//@ and=& or=| xor=^ : bool => $0 $OP $1
//@ not : bool => !$0
//@ add=+ sub=- mul=* and=& or=| xor=^ : u32 u64 float => $0 $OP $1
//@ add=+ sub=- mul=* and=& or=| xor=^ : u8 u16 => ($T)((u32)$0 $OP $1)
//@ neg=- not=~ : u32 u64 float => $OP$0
//@ neg=- not=~ : u8 u16 => ($T)$OP$0
//@ fdiv : float => $0 / $1
//@ shl_const=<< ushr_const=>> udiv_const=/ urem_const=% : u32 u64 => $0 $OP $1
//@ shl_const=<< ushr_const=>> udiv_const=/ urem_const=% : u8 u16 => ($T)((u32)$0 $OP $1)
//@ sshr_const=>> sdiv_const=/ srem_const=% : int => ($T)(($S)$0 $OP $1)
//@ shl=<< ushr=>> : u32 u64 => $0 $OP ($1 & ($BITS - 1))
//@ shl=<< ushr=>> : u8 u16 => ($T)((u32)$0 $OP ($1 & ($BITS - 1)))
//@ sshr : int => ($T)(($S)$0 >> ($1 & ($BITS - 1)))
//@ eq=== ne=!= ult=< ule=<= flt=< fle=<= : int float => $0 $OP $1
//@ slt=< sle=<= : int => ($S)$0 $OP ($S)$1
//@ select : int float ptr => $0 ? $1 : $2
//@ ptr_add : ptr => $0 + (s64)$1
//@ zext narrow : int/int int/bool => ($T)$0
//@ sext : int/bool => ($T)-($T)$0
//@ sext : int/int => ($T)($AS)$0
//@ from_signed : float/int => ($T)($AS)$0
//@ from_unsigned resize : float/int float/float => ($T)$0
//@ to_signed : int/float => ($T)($S)$0
//@ to_unsigned : int/float => ($T)$0
//@ bitcast : ptr/u64 u64/ptr => ($T)$0
//@ bitcast : ptr/f64 => (ptr)rn_bitcast_u64_f64($0)
//@ bitcast : f64/ptr => rn_bitcast_f64_u64((u64)$0)
//@ bitcast : int/float float/int
RN_INLINE $T $NAME($A a) {
    $T r;
    RN_COPY(&r, &a, sizeof r);
    return r;
}

//@ load_unaligned : int float ptr
RN_INLINE $T $NAME(ptr p) {
    $T r;
    RN_COPY(&r, p, sizeof r);
    return r;
}

//@ store_unaligned : int float ptr
RN_INLINE void $NAME(ptr p, $T a) {
    RN_COPY(p, &a, sizeof a);
}

//@ rotate rotate_const : int
RN_INLINE $T $NAME($T a, $T b) {
    return ($T)(a << (b & ($BITS - 1)) | a >> (-b & ($BITS - 1)));
}

//@ umin=< umax=> : int
RN_INLINE $T $NAME($T a, $T b) {
    return a $OP b ? a : b;
}

//@ smin=< smax=> : int
RN_INLINE $T $NAME($T a, $T b) {
    return ($S)a $OP ($S)b ? a : b;
}

//@ abs : int
RN_INLINE $T $NAME($T a) {
    return ($S)a < 0 ? ($T)-a : a;
}

//@ uadd_sat : u8 u16 => ($T)rn_umin_u32((u32)$0 + $1, ($T)-1)
//@ usub_sat : u8 u16 => ($T)rn_smax_u32((u32)$0 - $1, 0)
//@ uadd_sat : int
RN_INLINE $T $NAME($T a, $T b) {
    return rn_umin_$T(a, ~b) + b;
}

//@ usub_sat : int
RN_INLINE $T $NAME($T a, $T b) {
    return rn_umax_$T(a, b) - b;
}

//@ sadd_sat=+ ssub_sat=- : u8 u16
RN_INLINE $T $NAME($T a, $T b) {
    u32 most = ($T)-1 >> 1;
    return ($T)rn_smax_u32(rn_smin_u32(($S)a $OP ($S)b, most), ~most);
}

//@ sadd_sat=+ ssub_sat=- : int
RN_INLINE $T $NAME($T a, $T b) {
    $T r = a $OP b;
    bool overflows = (($S)r < ($S)a) != (0 $OP 1 > 0 ? ($S)b < 0 : ($S)b > 0);
    return overflows ? (($T)-1 >> 1) + (a >> ($BITS - 1)) : r;
}

//@ umul_hi : u8 u16 u32 => ($T)((u64)$0 * $1 >> $BITS)
//@ smul_hi : u32 => (u32)((s64)(s32)$0 * (s32)$1 >> 32)
//@ smul_hi : u8 u16
/* In 32 bits: gcc 12 vectorises a 64-bit product of shorts as if they had no sign. */
RN_INLINE $T $NAME($T a, $T b) {
    return ($T)(($S)a * ($S)b >> $BITS);
}

//@ dot4 : u32
RN_INLINE u32 $NAME(u32 a, u32 b, u32 c) {
    return c + (a & 255) * (u32)(s8)b + (a >> 8 & 255) * (u32)(s8)(b >> 8) +
           (a >> 16 & 255) * (u32)(s8)(b >> 16) + (a >> 24) * (u32)(s8)(b >> 24);
}

//@ lesser=< greater=> : float
RN_INLINE $T $NAME($T a, $T b) {
    return a $OP b ? a : b;
}
