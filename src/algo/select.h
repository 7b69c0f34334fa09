/* Compaction, for the algorithms that store. */
#ifndef RUNNEL_ALGO_SELECT_H
#define RUNNEL_ALGO_SELECT_H

#include "algo/call.h"

/* Stores the values that pass the input's filters, and their number. */
void algo_select(algo_call *call, const algo_chain *in, const rn_output *to);

#endif
