/* The cases of streams.br as an OpenCL programmer would write them. The reductions make use of
 * their operators being commutative, and are laid out for a GPU or for a CPU. */
#define KERNEL(name, T)                                                                            \
    kernel void name(global const T *restrict a, global T *restrict b, global T *restrict r,       \
                     int w, int h)
#define X ((int)get_global_id(0))
#define Y ((int)get_global_id(1))
#define AT(x, y) a[clamp(y, 0, h - 1) * w + clamp(x, 0, w - 1)]

KERNEL(copy, float) {
    r[Y * w + X] = a[Y * w + X];
}

KERNEL(laplace, float) {
    r[Y * w + X] = AT(X - 1, Y) + AT(X + 1, Y) + AT(X, Y - 1) + AT(X, Y + 1) - 4.0f * a[Y * w + X];
}

KERNEL(laplace_indexof, float) {
    laplace(a, b, r, w, h);
}

KERNEL(blur_bytes, uchar) {
    int sum = 0;
#pragma unroll
    for (int y = -1; y <= 1; y++)
#pragma unroll
        for (int x = -1; x <= 1; x++)
            sum += AT(X + x, Y + y);
    r[Y * w + X] = sum / 9;
}

KERNEL(add_row, float) {
    r[Y * w + X] = a[Y * w + X] + b[X];
}

KERNEL(add_column, uchar) {
    r[Y * w + X] = add_sat(a[Y * w + X], b[Y]);
}

KERNEL(add_channels, uchar) {
    r[Y * 3 * h + X] = add_sat(a[Y * 3 * h + X], b[X % 3]);
}

KERNEL(add_mask, uchar) {
    vstore3(add_sat(vload3(Y * h + X, a), (uchar3)b[Y * h + X]), Y * h + X, r);
}

KERNEL(enlarge, uchar) {
    r[Y * 2 * w + X] = 255 - a[Y / 2 * w + X / 2];
}

KERNEL(shrink, uchar) {
    r[Y * (w / 2) + X] = 255 - a[2 * Y * w + 2 * X];
}

KERNEL(part_bytes, uchar) {
    if (X < w - 10 && Y < h - 10)
        r[(Y + 5) * w + X + 5] = 255 - a[(Y + 5) * w + X + 5];
}

KERNEL(part_floats, float) {
    if (X < w - 10 && Y < h - 10)
        r[(Y + 5) * w + X + 5] = a[(Y + 5) * w + X + 5];
}

static float sum_range(global const float *a, int first, int end, int step) {
    float16 sums = 0;
    int i = first;
    for (; step == 1 && i + 16 <= end; i += 16)
        sums += vload16(0, a + i);
    float8 eight = sums.lo + sums.hi;
    float sum = dot(eight.lo + eight.hi, (float4)1);
    for (; i < end; i += step)
        sum += a[i];
    return sum;
}

/* An item's share of `count`: a stretch on a CPU, and every so many on a GPU. */
#if IS_GPU
#define SHARE(count) X, count, (int)get_global_size(0)
#else
#define START(x, count) (int)((long)(x) * (count) / get_global_size(0))
#define SHARE(count) START(X, count), START(X + 1, count), 1
#endif

KERNEL(sum, float) {
    b[X] = sum_range(a, SHARE(w * h));
}

KERNEL(sum_odd, float) {
    sum(a, b, r, w, h);
}

KERNEL(sum_part, float) {
    int lanes = IS_GPU ? 32 : 1, rows = get_global_size(0) / lanes;
    float sum = 0;
    for (int y = 5 + X / lanes; y < h - 5; y += rows)
        sum += sum_range(a + y * w, 5 + X % lanes, w - 5, lanes);
    b[X] = sum;
}

static uchar max_range(global const uchar16 *a, int first, int end, int step) {
    uchar16 most = 0;
    for (int i = first; i < end; i += step)
        most = max(most, a[i]);
    uchar8 eight = max(most.lo, most.hi);
    uchar4 four = max(eight.lo, eight.hi);
    return max(max(four.x, four.y), max(four.z, four.w));
}

KERNEL(max_bytes, uchar) {
    b[X] = max_range((global const uchar16 *)a, SHARE(w * h / 16));
}

static float3 sum_triples(global const float *a, int first, int end, int step) {
    float3 sum = 0;
    for (int i = first; i < end; i += step)
        sum += vload3(i, a);
    return sum;
}

KERNEL(sum_channels, float) {
    float3 sum = sum_triples(a, SHARE(h));
    b[X] = sum.x, b[X + get_global_size(0)] = sum.y, b[X + 2 * get_global_size(0)] = sum.z;
}

/* One group for each result folds the `w` parts that the first launch left. */
#define FINISH(name, T, FOLD)                                                                      \
    KERNEL(name, T) {                                                                              \
        local T parts[256];                                                                        \
        int id = get_local_id(0);                                                                  \
        T own = 0;                                                                                 \
        for (int i = id; i < w; i += 256)                                                          \
            own = FOLD(own, b[get_group_id(0) * w + i]);                                           \
        parts[id] = own;                                                                           \
        for (int step = 128; step; step /= 2) {                                                    \
            barrier(CLK_LOCAL_MEM_FENCE);                                                          \
            if (id < step)                                                                         \
                parts[id] = FOLD(parts[id], parts[id + step]);                                     \
        }                                                                                          \
        if (!id)                                                                                   \
            r[get_group_id(0)] = parts[0];                                                         \
    }
#define PLUS(x, y) ((x) + (y))
FINISH(finish_float, float, PLUS)
FINISH(finish_uchar, uchar, max)

KERNEL(sum_rows, float) {
    r[Y] = sum_range(a + Y * w, 0, w, 1);
}

KERNEL(sum_short_rows, float) {
    sum_rows(a, b, r, w, h);
}

KERNEL(sum_columns, float) {
    float sum = 0;
    for (int y = 0; y < h; y++)
        sum += a[y * w + X];
    r[X] = sum;
}

KERNEL(pool, float) {
    float2 sums = vload2(X, a + 2 * Y * w) + vload2(X, a + (2 * Y + 1) * w);
    r[Y * (w / 2) + X] = sums.x + sums.y;
}

KERNEL(pool_bytes, uchar) {
    uchar8 most = 0;
#pragma unroll
    for (int y = 0; y < 8; y++)
        most = max(most, ((global const uchar8 *)(a + (8 * Y + y) * w))[X]);
    uchar4 four = max(most.lo, most.hi);
    r[Y * (w / 8) + X] = max(max(four.x, four.y), max(four.z, four.w));
}
