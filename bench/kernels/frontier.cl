// One step of a breadth-first search: marks the nodes that have a neighbour on the frontier.
__kernel void frontier(__global const int *edge_starts, __global const int *neighbours,
                       __global const uchar *levels, __global int *parents, int level, int n) {
    int node = get_global_id(0);
    if (node >= n || levels[node] <= level)
        return;
    for (int k = edge_starts[node]; k < edge_starts[node + 1]; k++) {
        if (levels[neighbours[k]] == level) {
            parents[node] = neighbours[k];
            break;
        }
    }
}
