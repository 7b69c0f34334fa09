/* CUDA's atomics, loads and stores with cache hints, byte copies and texture objects. */

/* The _block and _system forms are served by the device-wide ones. */
#define SCOPES(T, name, body)                                                                      \
    __device__ T name(volatile T *address, T value) { body }                                       \
    __device__ T name##_block(volatile T *address, T value) { return name(address, value); }       \
    __device__ T name##_system(volatile T *address, T value) { return name(address, value); }
#define ATOMIC(T, name, opencl) SCOPES(T, name, return __cl_atomic_##opencl(address, value);)
#define FOR_NUMBERS(T) ATOMIC(T, atomicAdd, add) ATOMIC(T, atomicExch, xchg)
#define FOR_INTEGERS(T)                                                                            \
    FOR_NUMBERS(T) ATOMIC(T, atomicSub, sub) ATOMIC(T, atomicMin, min) ATOMIC(T, atomicMax, max)   \
    ATOMIC(T, atomicAnd, and) ATOMIC(T, atomicOr, or) ATOMIC(T, atomicXor, xor)                    \
    __device__ T atomicCAS(volatile T *address, T expected, T value) {                             \
        return __cl_atomic_cmpxchg(address, expected, value);                                      \
    }                                                                                              \
    __device__ T atomicCAS_block(volatile T *at, T old, T next) { return atomicCAS(at, old, next); } \
    __device__ T atomicCAS_system(volatile T *at, T old, T next) { return atomicCAS(at, old, next); }
FOR_INTEGERS(int) FOR_INTEGERS(unsigned) FOR_INTEGERS(long) FOR_INTEGERS(unsigned long)
FOR_NUMBERS(float) FOR_NUMBERS(double)

/* Replaces the word `old` at `word` with `next`, and tries again if another thread came between. */
#define UPDATE(word, next)                                                                         \
    unsigned old = __cl_atomic_load_explicit(word, 0), seen;                                       \
    while ((seen = __cl_atomic_cmpxchg(word, old, (unsigned)(next))) != old)                       \
        old = seen;
SCOPES(unsigned, atomicInc, UPDATE(address, old >= value ? 0 : old + 1) return old;)
SCOPES(unsigned, atomicDec, UPDATE(address, old == 0 || old > value ? value : old - 1) return old;)
__device__ half2 atomicAdd(half2 *address, half2 value) {
    UPDATE((unsigned *)address, __cl_as_uint(__cl_as_half2(old) + (__cl_half2)(value.x, value.y)))
    return {__cl_as_half2(old).x, __cl_as_half2(old).y};
}
__device__ half atomicAdd(half *address, half value) {
    unsigned place = (size_t)address >> 1 & 1;
    __cl_short2 is_own = (__cl_short2)(0, 1) == (short)place;
    UPDATE((unsigned *)(address - place),
           __cl_as_uint(is_own ? __cl_as_half2(old) + value : __cl_as_half2(old)))
    return __cl_as_half((unsigned short)(old >> 16 * place));
}
#undef UPDATE
#undef FOR_INTEGERS
#undef FOR_NUMBERS
#undef ATOMIC
#undef SCOPES

/* The hints are left to the device's compiler, but __ldcg and __ldcv must see others' writes. */
#define LOAD(name, qualifier)                                                                      \
    template <class T> __device__ T name(const T *address) { return *(const qualifier T *)address; }
LOAD(__ldg, ) LOAD(__ldca, ) LOAD(__ldcs, ) LOAD(__ldlu, ) LOAD(__ldcg, volatile)
LOAD(__ldcv, volatile)
#undef LOAD
#define STORE(name)                                                                                \
    template <class T, class U> __device__ void name(T *address, U value) { *address = value; }
STORE(__stwb) STORE(__stcg) STORE(__stcs) STORE(__stwt)
#undef STORE

__device__ void *memcpy(void *to, const void *from, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        ((char *)to)[i] = ((const char *)from)[i];
    return to;
}
__device__ void *memset(void *to, int value, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        ((char *)to)[i] = value;
    return to;
}

/* A parameter `t` of this type brings a second one, `t_sampler`. Casting it tells its shape. */
typedef __cl_image2d_t cudaTextureObject_t, CUtexObject;

/* __texel converts four channels to the type that its first argument points at. */
#define TEXELS(name, T, V)                                                                         \
    __device__ T __texel(T *, V v) { return v.x; }                                                 \
    __device__ name##1 __texel(name##1 *, V v) { return {(T)v.x}; }                                \
    __device__ name##2 __texel(name##2 *, V v) { return {(T)v.x, (T)v.y}; }                        \
    __device__ name##4 __texel(name##4 *, V v) { return {(T)v.x, (T)v.y, (T)v.z, (T)v.w}; }        \
    __device__ V __channels(T *) { return 0; }                                                     \
    __device__ V __channels(name##1 *) { return 0; }                                               \
    __device__ V __channels(name##2 *) { return 0; }                                               \
    __device__ V __channels(name##4 *) { return 0; }
TEXELS(float, float, __cl_float4)
TEXELS(char, signed char, __cl_int4) TEXELS(short, short, __cl_int4) TEXELS(int, int, __cl_int4)
TEXELS(uchar, unsigned char, __cl_uint4) TEXELS(ushort, unsigned short, __cl_uint4)
TEXELS(uint, unsigned, __cl_uint4)
#undef TEXELS

/* `...` are the parameters, and `where` the arguments of OpenCL's read after the image. */
#define FETCH(name, shape, where, ...)                                                             \
    template <class T> __device__ T name(cudaTextureObject_t t, __VA_ARGS__) {                     \
        using Channel = decltype(__channels((T *)0).x);                                            \
        if constexpr ((Channel)0.5 != 0)                                                           \
            return __texel((T *)0, __cl_read_imagef((__cl_##shape)t, LIST where));                 \
        else if constexpr ((Channel)-1 < 0)                                                        \
            return __texel((T *)0, __cl_read_imagei((__cl_##shape)t, LIST where));                 \
        else                                                                                       \
            return __texel((T *)0, __cl_read_imageui((__cl_##shape)t, LIST where));                \
    }
#define LIST(...) __VA_ARGS__
FETCH(tex1Dfetch, image1d_buffer_t, (0x14, x), int x) /* nearest, and zero outside */
FETCH(tex1D, image1d_t, (t_sampler, x), float x)
FETCH(tex2D, image2d_t, (t_sampler, (__cl_float2)(x, y)), float x, float y)
FETCH(tex3D, image3d_t, (t_sampler, (__cl_float4)(x, y, z, 0)), float x, float y, float z)
FETCH(tex1DLayered, image1d_array_t, (t_sampler, (__cl_float2)(x, layer)), float x, int layer)
FETCH(tex2DLayered, image2d_array_t, (t_sampler, (__cl_float4)(x, y, layer, 0)), float x, float y,
      int layer)
#undef LIST
#undef FETCH

/* A surface is a texture's bytes, moved in pieces of at most four. x counts bytes. */
typedef __cl___surface_t cudaSurfaceObject_t, CUsurfObject;
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
template <class T> using __piece = conditional_t<sizeof(T) == 1, unsigned char,
                                   conditional_t<sizeof(T) == 2, unsigned short, unsigned>>;
template <class T> union __pieces { T whole; __piece<T> all[(sizeof(T) + 3) / 4]; };

/* `...` are the parameters, `given` their names, and `extents` the surface's along y and z. */
#define SURFACE(name, shape, given, axes, extents, ...)                                                   \
    template <class T> __device__ __cl_int3 __place_##name(cudaSurfaceObject_t s, __cl_int3 at,    \
                                                           int mode) {                             \
        int row_bytes = __cl___surface_row_bytes((__cl_##shape)s);                                 \
        __cl_int3 last = (__cl_int3)(row_bytes - (int)sizeof(T), (__cl_int2)extents - 1);          \
        return mode == cudaBoundaryModeClamp ? __cl_clamp(at, 0, last) : at;                       \
    }                                                                                              \
    template <class T> __device__ T name##read(cudaSurfaceObject_t s, __VA_ARGS__, int mode = 0) { \
        __cl_int3 at = __place_##name<T>(s, (__cl_int3)axes, mode);                                \
        __pieces<T> value;                                                                         \
        for (int i = 0; i < sizeof(T); i += 4)                                                     \
            value.all[i / 4] = __cl___surface_read(s, at.x + i, at.y, at.z, sizeof *value.all);    \
        return value.whole;                                                                        \
    }                                                                                              \
    template <class T>                                                                             \
    __device__ void name##read(T *to, cudaSurfaceObject_t s, __VA_ARGS__, int mode = 0) {          \
        *to = name##read<T>(s, LIST given, mode);                                           \
    }                                                                                              \
    template <class T>                                                                             \
    __device__ void name##write(T whole, cudaSurfaceObject_t s, __VA_ARGS__, int mode = 0) {       \
        __cl_int3 at = __place_##name<T>(s, (__cl_int3)axes, mode);                                \
        __pieces<T> value = {whole};                                                               \
        for (int i = 0; i < sizeof(T); i += 4)                                                     \
            __cl___surface_write(s, at.x + i, at.y, at.z, sizeof *value.all, value.all[i / 4]);    \
    }
#define LIST(...) __VA_ARGS__
SURFACE(surf1D, image1d_t, (x), (x, 0, 0), (1, 1), int x)
SURFACE(surf2D, image2d_t, (x, y), (x, y, 0), (__cl_get_image_height(s), 1), int x, int y)
SURFACE(surf3D, image3d_t, (x, y, z), (x, y, z), (__cl_get_image_height(s), __cl_get_image_depth(s)),
        int x, int y, int z)
SURFACE(surf2DLayered, image2d_array_t, (x, y, layer), (x, y, layer),
        (__cl_get_image_height(s), __cl_get_image_depth(s)), int x, int y, int layer)
#undef LIST
#undef SURFACE

/* C++'s other spellings come last, because the prelude pastes such words. */
#define and &&
#define or ||
#define not !
#define xor ^
