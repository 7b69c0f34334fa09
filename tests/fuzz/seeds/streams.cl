typedef struct { float3 p; uchar k; } body;
kernel void k(uchar4 a<>, body b<>, uchar4 n, out uchar4 r<>, out body q<>) {
    if (b.k) return;
    r = add_sat(a, n);
    q.p.xz = b.p.lo;
}
