/* The kernels of host.c. */

kernel void print(int count) {
    int i = get_global_id(0);
    for (int k = 0; k < i % 3; k++)
        printf("item %d round %u of %ld: %5.2f %s %c %#x%%\n", i, k, -1L << 40, i * 0.25f, "text",
               'a' + k, i);
    if (i == count - 1)
        printf("%v4hld %v2hlf %v2hhx\n", (int4)(1, -2, 3, i), (float2)(0.5f, 8), (uchar2)(255, 1));
}

/* The last accesses have 32-bit indices whose byte offsets need more. */
kernel void far_apart(global uint *words, global uint *found, ulong step, uint first) {
    size_t i = get_global_id(0);
    ((global uchar *)words)[i * step] = i + 1;
    uint index = first + (uint)i;
    words[index] = index;
    found[i] = words[(int)(first + 1000 + i * i % 7)] + ((global uchar *)words)[i * step];
}

kernel void at_global_id(global uchar *bytes) {
    bytes[get_global_id(0)] = get_global_id(0) % 251;
}

kernel void polynomial(global float *out, global const float *in) {
    float x = in[get_global_id(0)], y = x * 0.3f + 0.7f;
    out[get_global_id(0)] = (y * x - x * 1.1f) * y + x * y + exp(x) / (y * y + 1);
}
