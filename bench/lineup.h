/* Decides who takes part: Runnel on each chosen device, and the peers that suit the first. */
#ifndef RUNNEL_BENCH_LINEUP_H
#define RUNNEL_BENCH_LINEUP_H

#include "measure.h"
#include "options.h"

/* Sets the contenders and `is_gpu`, and prints the devices and any peer that is missing. */
void lineup_choose(contest *all, const bench_options *options);

/* Makes `pair` a contest between one of the devices and a program on its bare API. False if there
 * is no such program. */
bool lineup_against_bare_api(const contest *all, size_t device, contest *pair);

#endif
