// The plain sorts of a peer on the CPU, which defines sort_copy(from, n, to) before this.

PEER_CASE(sort) {
    sort_copy(a.words, n, a.out);
}

PEER_CASE(sort_narrow) {
    sort_copy(a.indices, n, a.out);
}

PEER_CASE(sort_floats) {
    sort_copy(a.reals, n, a.out);
}

PEER_CASE(sort_longs) {
    sort_copy((const uint64_t *)a.words, n / 2, a.out);
}
