// One explicit step of the heat equation in double precision, with fixed edges.
__kernel void heat(__global const double *now, __global double *next, double rate, int width,
                   int height) {
    int x = get_global_id(0), y = get_global_id(1);
    int i = y * width + x;
    double t = now[i];
    if (x > 0 && y > 0 && x < width - 1 && y < height - 1)
        t += rate * (now[i - 1] + now[i + 1] + now[i - width] + now[i + width] - 4.0 * t);
    next[i] = t;
}
