// Thrust on the CPU. The build picks its TBB or its OpenMP back end.
#include "peer_table.hpp"

#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/fill.h>
#include <thrust/gather.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/partition.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>
#include <thrust/unique.h>
#include <vector>

using thrust::device;

static void wait_for_work() {
}

struct segment_of {
    uint32_t operator()(uint32_t i) const {
        return i / SEGMENT_LENGTH;
    }
};

PEER_CASE(fill) {
    thrust::fill(device, a.out, a.out + n, 7u);
}

PEER_CASE(iota) {
    thrust::sequence(device, a.out, a.out + n);
}

PEER_CASE(copy) {
    thrust::copy(device, a.words, a.words + n, a.out);
}

PEER_CASE(transform) {
    thrust::transform(device, a.words, a.words + n, a.out, thrice_plus_one());
}

PEER_CASE(gather) {
    thrust::gather(device, a.indices, a.indices + n, a.words, a.out);
}

PEER_CASE(scatter) {
    thrust::scatter(device, a.words, a.words + n, a.indices, a.out);
}

PEER_CASE(reduce) {
    *a.out = thrust::reduce(device, a.words, a.words + n);
}

PEER_CASE(reduce_floats) {
    *(float *)a.out = thrust::reduce(device, a.floats, a.floats + n);
}

PEER_CASE(find_min) {
    *a.number = thrust::min_element(device, a.words, a.words + n) - a.words;
    *a.out = a.words[*a.number];
}

PEER_CASE(count) {
    *a.number = thrust::count_if(device, a.words, a.words + n, is_odd());
}

PEER_CASE(scan) {
    thrust::inclusive_scan(device, a.words, a.words + n, a.out);
}

PEER_CASE(scan_exclusive) {
    thrust::exclusive_scan(device, a.words, a.words + n, a.out);
}

PEER_CASE(scan_floats) {
    thrust::inclusive_scan(device, a.floats, a.floats + n, (float *)a.out);
}

// Thrust has no offsets; this is its own idiom for the sums of rows.
PEER_CASE(reduce_segments) {
    const auto rows =
        thrust::make_transform_iterator(thrust::make_counting_iterator(0u), segment_of());
    thrust::reduce_by_key(device, rows, rows + n / SEGMENT_LENGTH * SEGMENT_LENGTH, a.words,
                          thrust::make_discard_iterator(), a.out);
}

PEER_CASE(scan_by_key) {
    thrust::inclusive_scan_by_key(device, a.keys, a.keys + n, a.words, a.out);
}

PEER_CASE(reduce_by_key) {
    *a.number =
        thrust::reduce_by_key(device, a.keys, a.keys + n, a.words, a.second, a.out).second - a.out;
}

PEER_CASE(select) {
    *a.number = thrust::copy_if(device, a.words, a.words + n, a.out, is_odd()) - a.out;
}

PEER_CASE(select_bytes) {
    uint8_t *out = (uint8_t *)a.out;
    *a.number = thrust::copy_if(device, a.bytes, a.bytes + a.byte_count, out, is_odd()) - out;
}

PEER_CASE(partition) {
    *a.number =
        thrust::stable_partition_copy(device, a.words, a.words + n, a.out, a.second, is_odd())
            .first -
        a.out;
}

PEER_CASE(unique) {
    *a.number = thrust::unique_copy(device, a.keys, a.keys + n, a.out) - a.out;
}

// Three calls, with arrays between them that are allocated beforehand.
PEER_CASE(map_filter_sum) {
    static std::vector<uint32_t> between;
    between.resize(2 * n);
    uint32_t *mapped = between.data(), *kept = mapped + n;
    thrust::transform(device, a.words, a.words + n, mapped, thrice_plus_one());
    *a.out =
        thrust::reduce(device, kept, thrust::copy_if(device, mapped, mapped + n, kept, is_odd()));
}

#include "peer_thrust_sorts.hpp"
