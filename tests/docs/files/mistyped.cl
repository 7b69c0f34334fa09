// Takes a vector of integers for one of floats.
// The manual quotes the error, with its line.

kernel void blur(global const int4 *in, global float4 *out) {
    size_t i = get_global_id(0);
    int4 counts = in[i];
    float4 sum = counts;
    out[i] = sum;
}
