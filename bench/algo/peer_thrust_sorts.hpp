// The sorts, searches and histograms of peer_thrust.cpp. Thrust sorts in place, so a copy comes
// first. It has no histogram; a plain loop stands in, which OpenMP shares among threads.
#include <thrust/binary_search.h>
#include <thrust/sort.h>

template <class T, class... Less>
static void sort_copy(const T *from, size_t n, void *to, Less... less) {
    thrust::stable_sort(device, (T *)to, thrust::copy(device, from, from + n, (T *)to), less...);
}

template <class T, class Bin>
static void count_bins(const T *from, size_t n, uint32_t *to, Bin bin) {
    std::fill(to, to + BINS, 0);
#pragma omp parallel for reduction(+ : to[:BINS])
    for (size_t i = 0; i < n; i++)
        to[bin(from[i])]++;
}

#include "peer_key_sorts.hpp"

PEER_CASE(sort_pairs) {
    thrust::copy(device, a.words, a.words + n, a.out);
    thrust::copy(device, a.indices, a.indices + n, a.second);
    thrust::stable_sort_by_key(device, a.out, a.out + n, a.second);
}

PEER_CASE(sort_by_less) {
    sort_copy(a.words, n, a.out, by_leading_bits());
}

PEER_CASE(lower_bound) {
    const auto needles = thrust::make_transform_iterator(a.words, under{(uint32_t)n / 8});
    thrust::lower_bound(device, a.keys, a.keys + n, needles, needles + n, a.out);
}

PEER_CASE(histogram_bytes) {
    count_bins(a.bytes, a.byte_count, a.out, [](uint8_t x) { return x; });
}

PEER_CASE(histogram_floats) {
    count_bins(a.reals, n, a.out, [](float x) { return int(x * BINS); });
}
