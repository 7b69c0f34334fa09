/* What Vulkan's GLSL and GLSL ES spell alike. The format is described in ../prelude.h.
 *
 * GLSL leaves a remainder with a negative operand and a shift past the width undefined. NVIDIA's
 * compiler takes a division as proof that the divisor is not zero. */
//@ types
#define u32 uint
#define s32 int
#define f32 float

//@ local_id=gl_LocalInvocationID group_id=gl_WorkGroupID local_size=gl_WorkGroupSize : int => $T($OP.$1)
//@ thread_id : u32 => gl_GlobalInvocationID.$1
//@ fence_group => groupMemoryBarrier()
//@ fence_device => memoryBarrier()
//@ and=&& or=|| xor=!= : bool => $0 $OP $1
//@ unlikely : bool => $0
//@ not : bool => !$0
//@ add=+ sub=- mul=* and=& or=| xor=^ : int float => $0 $OP $1
//@ neg=- not=~ : int float => $OP$0
//@ fdiv : float => $0 / $1
//@ shl_const=<< ushr_const=>> : int => $0 $OP $1
//@ udiv_const=/ urem_const=% : u32 => $0 $OP $1u
//@ sshr_const : int => $T($S($0) >> $1)
//@ srem_const : u32 => rn_srem_u32($0, $1u)
//@ rotate_const : int => rn_rotate_$T($0, $T($1))
//@ shl=<< ushr=>> : int => $0 $OP (u32($1) & ($BITSu - 1u))
//@ sshr : int => $T($S($0) >> (u32($1) & ($BITSu - 1u)))
//@ udiv=/ urem=% : int => $0 $OP max($1, $T(1))
//@ eq=== ne=!= ult=< ule=<= flt=< fle=<= : int float => $0 $OP $1
//@ slt=< sle=<= : int => $S($0) $OP $S($1)
//@ select : int float ptr => $0 ? $1 : $2
//@ umin=min umax=max : int => $OP($0, $1)
//@ smin=min smax=max : int => $T($OP($S($0), $S($1)))
//@ abs : int => $T(abs($S($0)))
//@ abs sqrt floor ceil trunc rint=roundEven rsqrt=inversesqrt : float => $OP($0)
//@ fma : float => fma($0, $1, $2)
//@ popcount : u32 => u32(bitCount($0))
//@ clz : u32 => u32(31 - findMSB($0))
//@ ctz : u32 => min(u32(findLSB($0)), 32u)
//@ zext narrow : int/int int/bool => $T($0)
//@ sext : int/bool => -$T($0)
//@ sext : int/int => $T($S($AS($0)))
//@ from_signed : float/int => $T($AS($0))
//@ from_unsigned resize : float/int float/float => $T($0)
//@ to_signed : int/float => $T($S($0))
//@ to_unsigned : int/float => $T($0)
//@ bitcast : f32/u32 => uintBitsToFloat($0)
//@ bitcast : u32/f32 => floatBitsToUint($0)
//@ native_sin=sin native_cos=cos native_tan=tan native_exp=exp native_exp2=exp2 : f32 => $OP($0)
//@ native_log=log native_log2=log2 : f32 => $OP($0)
//@ element_add=Add element_and=And element_or=Or element_xor=Xor : int => atomic$OP($0, $1)
//@ element_umin=Min element_umax=Max element_exchange=Exchange element_store=Exchange : int => atomic$OP($0, $1)
//@ element_load : int => atomicOr($0, $T(0))
//@ element_compare_exchange : int => atomicCompSwap($0, $2, $1)
//@ sdiv : int
$T $NAME($T a, $T b) {
    bool is_safe = b + $T(1) > $T(1);
    $T quotient = $T($S(a) / $S(is_safe ? b : $T(1)));
    return is_safe ? quotient : -a;
}

//@ srem : int
$T $NAME($T a, $T b) {
    return a - rn_sdiv_$T(a, b) * b;
}

//@ rotate : int
$T $NAME($T a, $T b) {
    u32 n = u32(b), mask = $BITSu - 1u;
    return a << (n & mask) | a >> (-n & mask);
}

//@ uadd_sat : int
$T $NAME($T a, $T b) {
    return min(a, ~b) + b;
}

//@ usub_sat : int
$T $NAME($T a, $T b) {
    return max(a, b) - b;
}

//@ sadd_sat=+ ssub_sat=- : int
$T $NAME($T a, $T b) {
    $T r = a $OP b;
    bool overflows = ($S(r) < $S(a)) != (0 $OP 1 > 0 ? $S(b) < $S(0) : $S(b) > $S(0));
    return overflows ? (~$T(0) >> 1) + (a >> ($BITS - 1)) : r;
}

//@ umul_hi : u32
u32 $NAME(u32 a, u32 b) {
    u32 high, low;
    umulExtended(a, b, high, low);
    return high;
}

//@ smul_hi : u32
u32 $NAME(u32 a, u32 b) {
    s32 high, low;
    imulExtended(s32(a), s32(b), high, low);
    return u32(high);
}

//@ lesser=< greater=> : float
$T $NAME($T a, $T b) {
    return a $OP b ? a : b;
}

//@ fmin=< fmax=> : float
$T $NAME($T a, $T b) {
    return a $OP b || isnan(b) ? a : b;
}

//@ half_to_float
f32 $NAME(u32 a) {
    u32 size = a & 0x7fffu;
    size = size < 0x400u ? floatBitsToUint(f32(size) * 5.9604644775390625e-8)
                         : (size << 13) + (size < 0x7c00u ? 0x38000000u : 0x70000000u);
    return uintBitsToFloat(size | a >> 15 << 31);
}
