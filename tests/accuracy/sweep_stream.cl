/* sweep.cl as a stream kernel, for fragment shaders. The host defines CASES. */
#define real2 float2
#define real3 float3
#define real4 float4
#define convert_real_(mode) convert_float_##mode

typedef struct {
    float x, y, z;
    ulong m;
    int n, padding;
} arguments;

kernel void sweep(int which, arguments given<>, out float result<>) {
    float x = given.x, y = given.y, z = given.z, part;
    ulong m = given.m;
    int n = given.n, k, i = 0;
    ushort half_bits;
    half *halves = (half *)&half_bits;
    switch (which) { CASES }
}
