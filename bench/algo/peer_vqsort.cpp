// Highway's vqsort: one thread, in place after a copy, and not stable.
#include "peer_table.hpp"

#include <algorithm>
#include <hwy/contrib/sort/vqsort.h>

static void wait_for_work() {
}

template <class T> static void sort_copy(const T *from, size_t n, void *to) {
    static const hwy::Sorter sorter;
    std::copy(from, from + n, (T *)to);
    sorter((T *)to, n, hwy::SortAscending());
}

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
