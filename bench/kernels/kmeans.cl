// The assignment step of k-means: each point's nearest centre. Points are stored feature by feature.
__kernel void kmeans(__global const float *points, __global const float *centres,
                     __global int *labels, int n, int centre_count, int features) {
    int i = get_global_id(0);
    if (i >= n)
        return;
    int nearest = 0;
    float least = FLT_MAX;
    for (int c = 0; c < centre_count; c++) {
        float squares = 0.0f;
        for (int f = 0; f < features; f++) {
            float d = points[f * n + i] - centres[c * features + f];
            squares += d * d;
        }
        if (squares < least) {
            least = squares;
            nearest = c;
        }
    }
    labels[i] = nearest;
}
