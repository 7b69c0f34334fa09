typedef struct { uchar a; int b[3]; } s;
kernel int f(s g[][], int i<>) { return g[indexof(i).xy].b[i] + g[1][2].a; }
reduce void t(float3 a<>, int k[], reduce float3 r<>) { r += a * k[2]; }
kernel void k(int a<>, s g[][], s v, out s r<>, out float3 q<>, out int2 w[]) {
    r = g[instance()]; r.b[a] = f(g, a) + v.b[a]; w[a].y++;
}
