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

#include "peer_key_sorts.hpp"
