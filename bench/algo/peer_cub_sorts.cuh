// The sorts, searches and histograms of peer_cub.cu.
#include <thrust/binary_search.h>

PEER_CASE(sort) {
    CUB(DeviceRadixSort::SortKeys, a.words, a.out, (int)n);
}

PEER_CASE(sort_narrow) {
    CUB(DeviceRadixSort::SortKeys, a.indices, a.out, (int)n);
}

PEER_CASE(sort_floats) {
    CUB(DeviceRadixSort::SortKeys, a.reals, (float *)a.out, (int)n);
}

PEER_CASE(sort_longs) {
    CUB(DeviceRadixSort::SortKeys, (const uint64_t *)a.words, (uint64_t *)a.out, (int)n / 2);
}

PEER_CASE(sort_pairs) {
    CUB(DeviceRadixSort::SortPairs, a.words, a.out, a.indices, a.second, (int)n);
}

PEER_CASE(sort_by_less) {
    CUB(DeviceMergeSort::StableSortKeysCopy, a.words, a.out, (int)n, by_leading_bits());
}

PEER_CASE(lower_bound) {
    const auto needles = thrust::make_transform_iterator(a.words, under{(uint32_t)n / 8});
    thrust::lower_bound(QUEUED, a.keys, a.keys + n, needles, needles + n, a.out);
}

PEER_CASE(histogram_bytes) {
    CUB(DeviceHistogram::HistogramEven, a.bytes, a.out, BINS + 1, 0, (int)BINS, (int)a.byte_count);
}

PEER_CASE(histogram_floats) {
    CUB(DeviceHistogram::HistogramEven, a.reals, a.out, BINS + 1, 0.0f, 1.0f, (int)n);
}
