/* Sorting, searching and histograms. algo.h has the rules for every algorithm.
 *
 *     RN_SORT(prices, prices, .is_descending = true);
 *     RN_SORT_PAIRS(RN_MAP(RN_AS(bodies, "body"), "x.depth"), bodies, NULL, nearest_first, ...);
 *     RN_HISTOGRAM(prices, counts, .low = 0, .high = 100);
 *
 * The order is `less`, or else that of numbers, in which the two zeros are equal and NaNs are equal
 * and greatest. `is_descending` turns either round. If `less` is not a strict weak order, results
 * are unspecified, but no memory outside the outputs is touched. */
#ifndef RUNNEL_ALGO_SORT_H
#define RUNNEL_ALGO_SORT_H

#include <runnel/algo.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Equal elements keep their order, in either direction. The input has no filters. Needs
 * RN_FEATURE_COMPUTE, and scratch memory of the input's size. */
RN_API rn_status rn_sort(rn_input from, rn_output to, const rn_algo_desc *desc);

/* The same, and each value moves with its key. `sorted_keys` may be none. */
RN_API rn_status rn_sort_pairs(rn_input keys, rn_input values, rn_output sorted_keys,
                               rn_output sorted_values, const rn_algo_desc *desc);

/* For each needle, the first position in `sorted` whose element is not before it, or for the upper
 * bound is after it; if there is none, the length. Neither input has filters. The positions are
 * integers that can hold that length. */
RN_API rn_status rn_lower_bound(rn_input sorted, rn_input needles, rn_output positions,
                                const rn_algo_desc *desc);
RN_API rn_status rn_upper_bound(rn_input sorted, rn_input needles, rn_output positions,
                                const rn_algo_desc *desc);

/* For each needle, 1 if `sorted` has an element that is neither before nor after it, else 0. */
RN_API rn_status rn_contains(rn_input sorted, rn_input needles, rn_output found,
                             const rn_algo_desc *desc);

/* Sets each element of `counts` to the number of values in its bin. The bins divide the range from
 * `low` up to `high` evenly; without those, each value is an integer that names its bin. Values
 * outside the bins are dropped. The counts are integers of 32 or 64 bits that can hold the input's
 * length. Needs RN_FEATURE_COMPUTE. */
RN_API rn_status rn_histogram(rn_input from, rn_output counts, const rn_algo_desc *desc);

/* The same for bins from edges[i] up to edges[i + 1]. The edges are in order, and have no
 * filters. */
RN_API rn_status rn_histogram_edges(rn_input from, rn_input edges, rn_output counts,
                                    const rn_algo_desc *desc);

#ifndef __cplusplus

/* As the macros of algo.h. */
#define RN_SORT(...) RN_WITH_DESC_(RN_IO_, rn_sort, __VA_ARGS__)
#define RN_SORT_PAIRS(...) RN_WITH_DESC_(RN_IIOO_, rn_sort_pairs, __VA_ARGS__)
#define RN_LOWER_BOUND(...) RN_WITH_DESC_(RN_IIO_, rn_lower_bound, __VA_ARGS__)
#define RN_UPPER_BOUND(...) RN_WITH_DESC_(RN_IIO_, rn_upper_bound, __VA_ARGS__)
#define RN_CONTAINS(...) RN_WITH_DESC_(RN_IIO_, rn_contains, __VA_ARGS__)
#define RN_HISTOGRAM(...) RN_WITH_DESC_(RN_IO_, rn_histogram, __VA_ARGS__)
#define RN_HISTOGRAM_EDGES(...) RN_WITH_DESC_(RN_IIO_, rn_histogram_edges, __VA_ARGS__)

#endif

#ifdef __cplusplus
}
#endif
#endif
