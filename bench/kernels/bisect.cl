// Finds where each key belongs in a sorted array.
__kernel void bisect(__global const int *sorted, __global const int *keys, __global int *places,
                     int length, int n) {
    int i = get_global_id(0);
    if (i >= n)
        return;
    int key = keys[i], low = 0, high = length;
    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    places[i] = low;
}
