/* Evaluates one of several expressions from functions.def. The host defines `real` and CASES. */
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define real2 JOIN(real, 2)
#define real3 JOIN(real, 3)
#define real4 JOIN(real, 4)
#define convert_real_(mode) JOIN(JOIN(convert_, real), _##mode)

/* Floats travel as such, so that a device needs no doubles for them. */
typedef struct {
    real x, y, z;
    ulong m;
    int n, padding;
} arguments;

kernel void sweep(int which, global const arguments *given, global half *halves,
                  global real *results) {
    size_t i = get_global_id(0);
    real x = given[i].x, y = given[i].y, z = given[i].z;
    ulong m = given[i].m;
    int n = given[i].n;
    real part, result = 0;
    int k;
    switch (which) { CASES }
    results[i] = result;
}
