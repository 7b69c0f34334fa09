// What the peers share: the cases' operators, and the table behind peer_find.
#pragma once
#include "peer.h"

#include <map>
#include <string>

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

struct is_odd {
    ANYWHERE bool operator()(uint32_t x) const {
        return x & 1;
    }
};

struct thrice_plus_one {
    ANYWHERE uint32_t operator()(uint32_t x) const {
        return x * 3 + 1;
    }
};

struct by_leading_bits {
    ANYWHERE bool operator()(uint32_t a, uint32_t b) const {
        return a >> 4 < b >> 4;
    }
};

struct under {
    uint32_t limit;

    ANYWHERE uint32_t operator()(uint32_t x) const {
        return (uint64_t)x * limit >> 32;
    }
};

static std::map<std::string, peer_case *> table;

static void wait_for_work();

// PEER_CASE(name) { body }, in which `a` is the arrays and `n` their count.
#define PEER_CASE(name)                                                                            \
    static void run_##name(const peer_arrays &a, size_t n);                                        \
    static peer_case *const entry_##name = table[#name] = [](const peer_arrays *a) {               \
        run_##name(*a, a->count);                                                                  \
        wait_for_work();                                                                           \
    };                                                                                             \
    static void run_##name(const peer_arrays &a, size_t n)

extern "C" __attribute__((visibility("default"))) peer_case *peer_find(const char *name) {
    return table.count(name) ? table[name] : nullptr;
}
