/* Keys are compared in their output's type, if they have one. */
#pragma once

#ifdef RN_HAS_SORTED_KEYS
typedef rn_sorted_keys_type rn_given_key;
#else
typedef rn_in_value rn_given_key;
#endif

#if RN_HAS_LESS
#define RN_BEFORE rn_given_before
#define RN_A rn_given_key
#define RN_B rn_given_key
#include "algo/sort/kernels/order.h"
#endif
