// Each item adds its left neighbour's value to its own, without the barrier that this needs.
// The manual quotes the places of the store and of the load.

kernel void total(global const int *values, global int *sums) {
    local int tile[32];
    int i = get_global_id(0), lane = get_local_id(0);

    tile[lane] = values[i];
    sums[i] = lane ? tile[lane - 1] + tile[lane] : tile[0];
}
