/* AVX2 with FMA and F16C. The format is described in ../prelude.h. */
//@ fma : vfloat
RN_INLINE $T $NAME($T a, $T b, $T c) {
#if __has_builtin(__builtin_elementwise_fma)
    return __builtin_elementwise_fma(a, b, c);
#else
    return __builtin_ia32_vfmadd$W256(a, b, c);
#endif
}

//@ rint=8 floor=9 ceil=10 trunc=11 : vfloat
RN_INLINE $T $NAME($T a) {
    __asm__("vround$W %2, %1, %0" : "=x"(a) : "x"(a), "i"($OP));
    return a;
}

//@ fmin=vmin fmax=vmax : vfloat
RN_INLINE $T $NAME($T a, $T b) {
    $T r;
    __asm__("$OP$W %2, %1, %0" : "=x"(r) : "x"(a), "x"(b));
    return rn_select_$T(($M)(b != b), a, r);
}

//@ select=vpblendvb : vu8 vu16
//@ select=vblendvps : vu32 vf32
//@ select=vblendvpd : vu64 vf64
RN_INLINE $T $NAME($M m, $T a, $T b) {
    __asm__("$OP %3, %2, %1, %0" : "=x"(a) : "x"(b), "x"(a), "x"(m));
    return a;
}

//@ mask_bits=vpmovmskb : m8
//@ mask_bits=vmovmskps : m32
//@ mask_bits=vmovmskpd : m64
RN_INLINE u64 $NAME($T m) {
    u32 bits;
    __asm__("$OP %1, %0" : "=r"(bits) : "x"(m));
    return bits;
}

//@ mask_bits : m16
RN_INLINE u64 $NAME(m16 m) {
    m8 bytes;
    __asm__("vpacksswb %1, %1, %0" : "=x"(bytes) : "x"(m));
    return (u16)(rn_mask_bits_m8(bytes) >> 8);
}

//@ any : m8 m16
RN_INLINE bool $NAME($T m) {
    return rn_mask_bits_m8((m8)m) != 0;
}

//@ any : mask
RN_INLINE bool $NAME($T m) {
    return rn_mask_bits_$T(m) != 0;
}

//@ low_from_unsigned : vf64/vu32
RN_INLINE vf64 $NAME(vu32 a) {
    return rn_low_from_signed_vf64_vu32(a ^ 0x80000000) + 0x1p31;
}

//@ low_to_unsigned : vu32/vf64
RN_INLINE vu32 $NAME(vf64 a) {
    return rn_low_to_signed_vu32_vf64(rn_trunc_vf64(a) - 0x1p31) ^ 0x80000000;
}

//@ load_masked=vmaskmovps : vu32 vf32
//@ load_masked=vmaskmovpd : vu64 vf64
RN_INLINE $T $NAME(ptr p, $M m) {
    $T r;
    __asm__("$OP %2, %1, %0" : "=x"(r) : "x"(m), "m"(*($T_unaligned *)p));
    return r;
}

//@ store_masked=vmaskmovps : vu32 vf32
//@ store_masked=vmaskmovpd : vu64 vf64
RN_INLINE void $NAME(ptr p, $M m, $T a) {
    if (rn_any_$M(~m)) /* the instruction is slow on AMD's processors */
        __asm__("$OP %2, %1, %0" : "+m"(*($T_unaligned *)p) : "x"(m), "x"(a));
    else
        *($T_unaligned *)p = a;
}

//@ gather=vpgatherdd : vu32 vf32
//@ gather=vpgatherqq : vu64 vf64
/* Volatile, or gcc moves it out of a loop and past the stores there, whatever it clobbers. */
RN_INLINE $T $NAME(ptr p, $U offsets, $M m) {
    $T r;
    __asm__ volatile("vpxor %x0, %x0, %x0\n\tvmovaps %4, %1\n\t$OP %1, (%2,%3), %0"
            : "=&x"(r), "=&x"(m) : "r"(p), "x"(offsets), "x"(m) : "memory");
    return r;
}
