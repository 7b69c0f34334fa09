enum e { A, B = -3 };
typedef struct s {
    char c[3];
    union { float4 v; short h; };
    struct s *next;
} __attribute__((aligned(32))) s;
constant s table[] = {{"ab", {1.0f}}, [2].h = B};
constant struct { constant char *a; constant void *b; } p = {"x" + 1, &table[1].c[2]};
s pick(s a, int n) { return n ? a : (s){.c[1] = 2}; }
kernel void k(global s *o, s given, constant int (*rows)[2]) {
    local int shared[sizeof(s)];
    int big[200] = {*p.a, rows[1][0]};
    o[1] = pick(table[big[given.h]], *shared);
    o->v.hi.yx += (float2)(1, given.v[o - &o[2]]);
}
