/* Kernels for the tests of modes. The tests name some of these line numbers. */

kernel void scatters(int at<>, out int marks[]) {
    marks[at] = 1;
}

kernel void counts(global int *total) {
    atomic_inc(total);
}

kernel void waits(global int *to) {
    barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void shares(global int *to) {
    local int first;
    first = 1;
}

kernel void prints(int a<>, out int b<>) {
    printf("%d", a);
}

kernel void paints(write_only image2d_t image) {
    write_imagef(image, (int2)0, (float4)0);
}

kernel void idles(int a) {
}

/* Byte k of an element becomes 3 * byte + k + 1, once for each round. A count that is not a constant
 * gives every item a fragment of its own. */
#define SCRAMBLE(name, size, count)                                                                \
    typedef struct name##_element {                                                                \
        uchar bytes[size];                                                                         \
    } name##_element;                                                                              \
    kernel void name(int rounds, name##_element from<>, out name##_element to<>) {                 \
        to = from;                                                                                 \
        for (int round = 0; round < count; round++)                                                \
            for (int k = 0; k < size; k++)                                                         \
                to.bytes[k] = 3 * to.bytes[k] + k + 1;                                             \
    }

SCRAMBLE(scramble1, 1, 1)
SCRAMBLE(scramble3, 3, 1)
SCRAMBLE(scramble4, 4, 1)
SCRAMBLE(scramble20, 20, 1)
SCRAMBLE(looped1, 1, rounds)
SCRAMBLE(looped16, 16, rounds)

typedef struct large {
    uint words[150];
} large;

kernel void turn(large from<>, out large to<>) {
    for (int i = 0; i < 150; i++)
        to.words[i] = from.words[149 - i];
}

typedef struct padded {
    uchar low;
    float3 high;
} padded;

kernel void pad(float a<>, out float3 vector<>, out padded record<>) {
    vector = a;
    record.low = 1;
    record.high = a;
}

/* More outputs than any device has targets, and more buffers than llvmpipe's compute shaders take. */
#define INPUTS(n) uint a##n<>, uint b##n<>, uint c##n<>, uint d##n<>, uint e##n<>
#define OUTPUTS(n) out uint a##n<>, out uint b##n<>, out uint c##n<>, out uint d##n<>, out uint e##n<>
kernel void shift_along(INPUTS(0), INPUTS(1), OUTPUTS(2), OUTPUTS(3)) {
    a2 = b0, b2 = c0, c2 = d0, d2 = e0, e2 = a1;
    a3 = b1, b3 = c1, c3 = d1, d3 = e1, e3 = a0;
}

kernel void bits(uint a<>, uint b<>, out uint4 counts<>, out int high<>) {
    counts = (uint4)(clz(a), ctz(a), popcount(a), mul_hi(a, b));
    high = mul_hi((int)a, (int)b);
}

kernel void arithmetic(float a<>, float b<>, int which, out float result<>) {
    result = which == 0 ? a + b : which == 1 ? a * b : which == 2 ? a / b : a < b;
}

kernel void halve_often(float a<>, int rounds, out float result<>) {
    result = a;
    for (int i = 0; i < rounds; i++)
        result *= 0.5f;
}

kernel void sample(read_only image2d_t image, float2 at<>, out float4 color<>) {
    color = read_imagef(image, CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE, at);
}

kernel void increment(uint a<>, out uint b<>) {
    b = a + 1;
}

reduce void sum(uint a<>, reduce uint total<>) {
    total += a;
}

kernel void add_bytes(global uchar *bytes, uchar amount) {
    bytes[get_global_id(0)] += amount;
}
