// Integer mixing: multiplications, shifts and rotations, for a number of rounds.
static uint scramble(uint h) {
    h = (h ^ (h >> 16)) * 0x85ebca6bu;
    h = (h ^ (h >> 13)) * 0xc2b2ae35u;
    return h ^ (h >> 16);
}

__kernel void hash(__global const uint *keys, __global uint *hashes, int rounds) {
    size_t i = get_global_id(0);
    uint key = keys[i], h = 0x9e3779b9u;
    for (int r = 0; r < rounds; r++)
        h = scramble(rotate(h, 13u) + key);
    hashes[i] = h;
}
