/* The same calls with a constant, a uniform and a varying argument, which the compiler folds,
 * computes once and vectorises. Each writes three results in a row. */
#define THREE_WAYS(call, value)                                                                    \
    x = value, *out++ = call;                                                                      \
    x = (real)(value)*one, *out++ = call;                                                          \
    x = (real)(value)*varying_one, *out++ = call;

#define WITH_EACH_VALUE(call)                                                                      \
    THREE_WAYS(call, -0.0)                                                                         \
    THREE_WAYS(call, -100.5)                                                                       \
    THREE_WAYS(call, 1e-42)                                                                        \
    THREE_WAYS(call, 1e-310)                                                                       \
    THREE_WAYS(call, M_SQRT1_2)                                                                    \
    THREE_WAYS(call, 1.4142135)                                                                    \
    THREE_WAYS(call, 88.5)                                                                         \
    THREE_WAYS(call, INFINITY)                                                                     \
    THREE_WAYS(call, -INFINITY)                                                                    \
    THREE_WAYS(call, NAN)

kernel void agree(real one, global double *results) {
    global double *out = results + get_global_id(0) * RESULT_COUNT;
    real varying_one = one + *out;
    real x;
    WITH_EACH_VALUE(exp(x))
    WITH_EACH_VALUE(log(x))
    WITH_EACH_VALUE(pow(x, 3))
}
