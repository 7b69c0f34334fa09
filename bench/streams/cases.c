#include "cases.h"

#include <string.h>

size_t stream_cases(size_t side, stream_case cases[MAX_STREAM_CASES]) {
    const size_t n = side, m = 2 * side;
    const stream_case all[] = {
        {"copy", "copy", RN_F32, {n, n}, .r = {n, n}},
        {"laplace", "laplace", RN_F32, {n, n}, .r = {n, n}},
        {"laplace_indexof", "laplace_indexof", RN_F32, {n, n}, .r = {n, n}},
        {"blur_bytes", "blur_bytes", RN_U8, {m, m}, .r = {m, m}},
        {"add_row", "add", RN_F32, {n, n}, {n}, .r = {n, n}},
        {"add_column", "add_bytes", RN_U8, {m, m}, {1, m}, .r = {m, m}},
        {"add_channels", "add_bytes", RN_U8, {3, n, n}, {3}, .r = {3, n, n}, {3 * n, n}},
        {"add_mask", "add_bytes", RN_U8, {3, n, n}, {1, n, n}, .r = {3, n, n}, {n, n}},
        {"enlarge", "invert", RN_U8, {n, n}, .r = {m, m}},
        {"shrink", "invert", RN_U8, {m, m}, .r = {n, n}},
        {"part_bytes", "invert", RN_U8, {m, m}, .r = {m, m}, .margin = 5},
        {"part_floats", "copy", RN_F32, {n, n}, .r = {n, n}, .margin = 5},
        {"sum", "sum", RN_F32, {n, n}, .r = {1}, .is_full_reduction = true},
        {"sum_odd", "sum", RN_F32, {n - 1, n - 1}, .r = {1}, .is_full_reduction = true},
        {"sum_part", "sum", RN_F32, {n, n}, .r = {1}, .margin = 5, .is_full_reduction = true},
        {"max_bytes", "max_bytes", RN_U8, {m, m}, .r = {1}, .is_full_reduction = true},
        {"sum_rows", "sum", RN_F32, {n, n}, .r = {1, n}},
        {"sum_short_rows", "sum", RN_F32, {100, n * n / 100}, .r = {1, n * n / 100}},
        {"sum_columns", "sum", RN_F32, {n, n}, .r = {n}},
        {"sum_channels", "sum", RN_F32, {3, n * n / 4}, .r = {3}, .is_full_reduction = true},
        {"pool", "sum", RN_F32, {n, n}, .r = {n / 2, n / 2}},
        {"pool_bytes", "max_bytes", RN_U8, {m, m}, .r = {m / 8, m / 8}},
    };
    memcpy(cases, all, sizeof all);
    return sizeof all / sizeof *all;
}
