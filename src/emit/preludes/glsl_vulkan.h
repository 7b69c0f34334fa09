/* GLSL for Vulkan 1.2, in which a pointer to a buffer is its device address. The format is
 * described in ../prelude.h. */
//@ target
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#define u8 uint8_t
#define u16 uint16_t
#define u64 uint64_t
#define s8 int8_t
#define s16 int16_t
#define s64 int64_t
#define f64 double
#define ptr uint64_t

//@ group_shape
layout(local_size_x = 64, local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in;
layout(constant_id = 3) const u32 RN_DYNAMIC_LOCAL_BYTES = 8;

//@ about_dispatch => Specialisation constants 0 to 2 are the group's size, and 3 is RN_DYNAMIC_LOCAL_BYTES.
//@ about_pushed_block => push constants
//@ about_uniform_block => a uniform buffer at set 0, binding 0
//@ pushed_block => layout(push_constant) uniform rn_block { uvec4 rn_arguments[$0]; }
//@ uniform_block => layout(set = 0, binding = 0, std140) uniform rn_block { uvec4 rn_arguments[$0]; }
//@ thread_id : u64 => u64(gl_WorkGroupID.$1) * gl_WorkGroupSize.$1 + gl_LocalInvocationID.$1
//@ unroll_fully => [[unroll]]
//@ unroll_never => [[dont_unroll]]
//@ barrier => controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer | gl_StorageSemanticsShared, gl_SemanticsAcquireRelease)
//@ barrier_local => barrier()
//@ fence_subgroup => subgroupMemoryBarrier(), subgroupBarrier()
//@ lane : u32 => gl_SubgroupInvocationID
//@ ballot : u64 => packUint2x32(subgroupBallot($0).xy)
//@ shuffle : u32 float => subgroupShuffle($0, $1)
//@ shuffle : u8 u16 => $T(subgroupShuffle(u32($0), $1))
//@ shuffle : u64 => packUint2x32(subgroupShuffle(unpackUint2x32($0), $1))
//@ ptr_add : ptr => $0 + $1
//@ offset : u64 => $0 + $1
//@ offset : int => $0 + u64(s64($S($1)))
//@ bitcast : ptr/u64 u64/ptr => $0
//@ bitcast : f64/u64 f64/ptr => uint64BitsToDouble($0)
//@ bitcast : u64/f64 ptr/f64 => doubleBitsToUint64($0)
//@ sdiv_const : u32 => rn_sdiv_by_constant($0, $1)
//@ udiv_const=/ urem_const=% : u8 u16 u64 => $0 $OP $T($1ul)
//@ sdiv_const=sdiv srem_const=srem : u8 u16 u64 => rn_$OP_$T($0, $T($1ul))
//@ from_half : f32/u16 => rn_half_to_float(u32($0))
//@ to_half : u16/f32 => u16(packHalf2x16(vec2($0, 0.0)))
//@ popcount : u8 u16 => $T(bitCount(u32($0)))
//@ clz : u8 u16 => $T($BITS - 1 - findMSB(u32($0)))
//@ ctz : u8 u16 => $T(findLSB(u32($0) | 1u << $BITS))
//@ umul_hi : u8 u16 => $T(u32($0) * u32($1) >> $BITS)
//@ smul_hi : u8 u16 => $T(s32($S($0)) * s32($S($1)) >> $BITS)
//@ pair_umin=min pair_umax=max : u32 => packUint2x16($OP(unpackUint2x16($0), unpackUint2x16($1)))
//@ pair_smin=min pair_smax=max : u32 => u32(packInt2x16($OP(unpackInt2x16(s32($0)), unpackInt2x16(s32($1)))))
//@ halves_min=min halves_max=max : u32 => packFloat2x16($OP(unpackFloat2x16($0), unpackFloat2x16($1)))

//@ sdiv_by_constant
u32 $NAME(u32 a, s32 b) { /* NVIDIA's own halving takes twice the instructions */
    return u32(b == 2 ? s32(a + (a >> 31)) >> 1 : s32(a) / b);
}

//@ fmin=79 fmax=80 : float
#extension GL_EXT_spirv_intrinsics : require
/* NMin and NMax, which give the other operand for a NaN. */
spirv_instruction(set = "GLSL.std.450", id = $OP) $T $NAME($T a, $T b);

//@ dot4 : u32 => u32(rn_mixed_dot(s32($1), s32($0), 0)) + $2
//@ dot4_signed : u32 => u32(rn_signed_dot(s32($0), s32($1), 0)) + $2
//@ dot4_unsigned : u32 => rn_unsigned_dot($0, $1, 0) + $2
//@ signed_dot=4450 mixed_dot=4452
#extension GL_EXT_spirv_intrinsics : require
/* OpSDot or OpSUDot of packed bytes, from VK_KHR_shader_integer_dot_product. */
spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = $OP)
s32 $NAME(s32 a, s32 b, spirv_literal int format);

//@ unsigned_dot
#extension GL_EXT_spirv_intrinsics : require
spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4451)
u32 $NAME(u32 a, u32 b, spirv_literal int format);

//@ popcount : u64
u64 $NAME(u64 a) {
    return u64(bitCount(u32(a)) + bitCount(u32(a >> 32)));
}

//@ clz : u64
u64 $NAME(u64 a) {
    return u64(a >> 32 != 0 ? 31 - findMSB(u32(a >> 32)) : 63 - findMSB(u32(a)));
}

//@ ctz : u64
u64 $NAME(u64 a) {
    return u64(u32(a) != 0 ? u32(findLSB(u32(a))) : 32 + min(u32(findLSB(u32(a >> 32))), 32u));
}

//@ umul_hi : u64
u64 $NAME(u64 a, u64 b) {
    u64 a0 = u32(a), a1 = a >> 32, b0 = u32(b), b1 = b >> 32;
    u64 middle = a1 * b0 + (a0 * b0 >> 32);
    return a1 * b1 + (middle >> 32) + (a0 * b1 + u32(middle) >> 32);
}

//@ smul_hi : u64
u64 $NAME(u64 a, u64 b) {
    return rn_umul_hi_u64(a, b) - (u64(s64(a) >> 63) & b) - (u64(s64(b) >> 63) & a);
}

//@ at=plain at_volatile=shared at_constant=constant : int float ptr => rn_$OP_$T($0).at
//@ at2=plain2 at2_volatile=shared2 at2_constant=constant2 : int float ptr => rn_$OP_$T($0).at
//@ at4=plain4 at4_volatile=shared4 at4_constant=constant4 : int float ptr => rn_$OP_$T($0).at
//@ member => $0[$1]
//@ plain : int float ptr
layout(buffer_reference, buffer_reference_align = $BITS / 8) buffer $NAME { $T at; };

//@ plain2=2 plain4=4 : int float ptr
layout(buffer_reference, buffer_reference_align = $OP * $BITS / 8) buffer $NAME { rn_group$OP_$T at; };

//@ shared : int float ptr
layout(buffer_reference, buffer_reference_align = $BITS / 8) coherent volatile buffer $NAME { $T at; };

//@ shared2=2 shared4=4 : int float ptr
layout(buffer_reference, buffer_reference_align = $OP * $BITS / 8) coherent volatile buffer $NAME { rn_group$OP_$T at; };

//@ constant : int float ptr
layout(buffer_reference, buffer_reference_align = $BITS / 8) restrict readonly buffer $NAME { $T at; };

//@ constant2=2 constant4=4 : int float ptr
layout(buffer_reference, buffer_reference_align = $OP * $BITS / 8) restrict readonly buffer $NAME { rn_group$OP_$T at; };

//@ group2=2 group4=4 : int float
#define $NAME $Tvec$OP

//@ group2 : ptr
#define $NAME u64vec2

//@ load_unaligned : int float ptr
$T $NAME(ptr p) {
    $U bits = $U(0);
    [[unroll]] for (int i = 0; i < $BITS / 8; i++)
        bits |= $U(rn_shared_u8(p + i).at) << 8 * i;
    return rn_from_bits_$T(bits);
}

//@ store_unaligned : int float ptr
void $NAME(ptr p, $T a) {
    [[unroll]] for (int i = 0; i < $BITS / 8; i++)
        rn_shared_u8(p + i).at = u8(rn_to_bits_$T(a) >> 8 * i);
}

//@ atomic_add=Add atomic_and=And atomic_or=Or atomic_xor=Xor : int float => atomic$OP(rn_shared_$T($0).at, $1)
//@ atomic_umin=Min atomic_umax=Max atomic_exchange=Exchange : int => atomic$OP(rn_shared_$T($0).at, $1)
//@ atomic_smin=Min atomic_smax=Max : int => $T(atomic$OP(rn_signed_$T($0).at, $S($1)))
//@ atomic_load : int float ptr => rn_from_bits_$T(atomicLoad(rn_shared_$U($0).at, gl_ScopeDevice, 0, 0))
//@ atomic_store : int float ptr => atomicStore(rn_shared_$U($0).at, rn_to_bits_$T($1), gl_ScopeDevice, 0, 0)
//@ atomic_exchange : float ptr => rn_from_bits_$T(atomicExchange(rn_shared_$U($0).at, rn_to_bits_$T($1)))
//@ atomic_compare_exchange : int float ptr => rn_from_bits_$T(atomicCompSwap(rn_shared_$U($0).at, rn_to_bits_$T($2), rn_to_bits_$T($1)))
//@ signed : int
layout(buffer_reference, buffer_reference_align = $BITS / 8) coherent buffer $NAME { $S at; };

//@ atomic_add_by_swaps : float
$T $NAME(ptr p, $T a) {
    $U seen, found = atomicLoad(rn_shared_$U(p).at, gl_ScopeDevice, 0, 0);
    do {
        seen = found;
        precise $T sum = rn_from_bits_$T(seen) + a;
        found = atomicCompSwap(rn_shared_$U(p).at, seen, rn_to_bits_$T(sum));
    } while (found != seen);
    return rn_from_bits_$T(seen);
}

//@ from_bits to_bits : int ptr
#define $NAME(a) (a)

//@ from_bits=uintBitsToFloat to_bits=floatBitsToUint : f32
//@ from_bits=uint64BitsToDouble to_bits=doubleBitsToUint64 : f64
#define $NAME $OP

//@ texture_table
#extension GL_EXT_nonuniform_qualifier : require
layout(set = 1, binding = 0) uniform sampler2D $NAME[];

//@ texture_filter_2d
void $NAME(u64 handle, f32 x, f32 y, out f32 r, out f32 g, out f32 b, out f32 a) {
    vec4 color = textureLod(rn_texture_table[u32(handle)], vec2(x, y), 0.0);
    r = color.r, g = color.g, b = color.b, a = color.a;
}
