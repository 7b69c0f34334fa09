/* cuRAND's default generator, Marsaglia's xorwow, with the same state and the same sequences.
 *
 * Its five words step linearly over GF(2). So n steps are a polynomial in one step: x^n, modulo the
 * step's characteristic polynomial. */

struct curandStateXORWOW {
    unsigned d, v[5];
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
};
typedef curandStateXORWOW curandStateXORWOW_t, curandState_t, curandState;

__device__ unsigned curand(curandState *state) {
    unsigned *v = state->v, oldest = v[0] ^ v[0] >> 2, newest = v[4];
    v[0] = v[1], v[1] = v[2], v[2] = v[3], v[3] = newest;
    v[4] = newest ^ newest << 4 ^ oldest ^ oldest << 1;
    return v[4] + (state->d += 362437);
}

/* Bit i is the coefficient of x^i. */
struct __polynomial { unsigned words[5]; };

#define EACH_WORD _Pragma("unroll") for (int i = 0; i < 5; i++)

/* Takes off the coefficient of x^159, multiplies by x, and gives a mask of that coefficient. */
__device__ unsigned __shift_out(__polynomial &p) {
    unsigned carry = 0;
    EACH_WORD {
        unsigned top = p.words[i] >> 31;
        p.words[i] = p.words[i] << 1 | carry;
        carry = top;
    }
    return -carry;
}

__device__ __polynomial __times(__polynomial a, __polynomial b) {
    __polynomial x_to_160 = {{0x00060001, 0x08610030, 0x00062121, 0x0f3c0035, 0x00000f0e}}, product = {};
    for (int bit = 0; bit < 160; bit++) {
        unsigned overflows = __shift_out(product), adds = __shift_out(b);
        EACH_WORD product.words[i] ^= (x_to_160.words[i] & overflows) ^ (a.words[i] & adds);
    }
    return product;
}

/* Makes the jump `count` times, leaving the counter `d` as it is. */
__device__ void __jump(curandState *state, __polynomial jump, unsigned long count) {
    for (; count; count >>= 1, jump = __times(jump, jump)) {
        curandState sum = {};
        __polynomial rest = jump;
        for (int bit = 0; bit < 160 && count & 1; bit++) {
            unsigned adds = __shift_out(rest);
            curand(&sum);
            EACH_WORD sum.v[i] ^= state->v[i] & adds;
        }
        EACH_WORD state->v[i] = count & 1 ? sum.v[i] : state->v[i];
    }
}
#undef EACH_WORD

__device__ void skipahead(unsigned long count, curandState *state) {
    __jump(state, {{2}}, count);
    state->d += 362437 * (unsigned)count;
}

/* A sequence has 2^67 numbers. */
__device__ void skipahead_sequence(unsigned long count, curandState *state) {
    __jump(state, {{0x26294934, 0x77bbc248, 0x1a87dad0, 0x930052d4, 0x947e6dd2}}, count);
}

__device__ void curand_init(unsigned long seed, unsigned long sequence, unsigned long offset,
                            curandState *state) {
    unsigned low = ((unsigned)seed ^ 0xaad26b49) * 1099087573u;
    unsigned high = ((unsigned)(seed >> 32) ^ 0xf7dcefdd) * 2591861531u;
    curandState own = {6615241 + low + high,
                       {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high,
                        5783321 + low}};
    skipahead_sequence(sequence, &own);
    skipahead(offset, &own);
    *state = own;
}

__device__ float curand_uniform(curandState *state) { return curand(state) * 0x1p-32f + 0x1p-33f; }
__device__ double curand_uniform_double(curandState *state) {
    unsigned long low = curand(state), high = curand(state);
    return (low ^ high << 21) * 0x1p-53 + 0x1p-54;
}

/* Box and Muller's method gives two numbers, of which the state keeps the second. */
#define NORMALS(T, suffix)                                                                         \
    __device__ T##2 curand_normal2##suffix(curandState *state) {                                   \
        T radius = __cl_sqrt(-2 * __cl_log(curand_uniform##suffix(state)));                        \
        T half_turns = 2 * curand_uniform##suffix(state);                                          \
        return {radius * __cl_sinpi(half_turns), radius * __cl_cospi(half_turns)};                 \
    }                                                                                              \
    __device__ T curand_normal##suffix(curandState *state) {                                       \
        state->boxmuller_flag##suffix = !state->boxmuller_flag##suffix;                            \
        if (!state->boxmuller_flag##suffix)                                                        \
            return state->boxmuller_extra##suffix;                                                 \
        T##2 pair = curand_normal2##suffix(state);                                                 \
        state->boxmuller_extra##suffix = pair.y;                                                   \
        return pair.x;                                                                             \
    }                                                                                              \
    __device__ T curand_log_normal##suffix(curandState *state, T mean, T deviation) {              \
        return __cl_exp(mean + deviation * curand_normal##suffix(state));                          \
    }
NORMALS(float, ) NORMALS(double, _double)
#undef NORMALS
