/* The timing of a chain of tiny launches, each of which must follow the one before. */
#ifndef RUNNEL_BENCH_QUEUES_CHAIN_H
#define RUNNEL_BENCH_QUEUES_CHAIN_H

enum {
    CHAIN_LAUNCHES = 100,
    CHAIN_ITEMS = 64,
};

/* Prints the median microseconds a launch until `queue_chain` has returned, and until `finish`
 * has. Without `finish` the first also waits. */
void chain_report(const char *name, void (*queue_chain)(void), void (*finish)(void));

#endif
