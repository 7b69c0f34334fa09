#include "chain.h"

#include "stopwatch.h"

#include <stdio.h>

enum {
    RUNS = 41
};

void chain_report(const char *name, void (*queue_chain)(void), void (*finish)(void)) {
    double queued[RUNS], done[RUNS];
    for (int i = 0; i < RUNS; i++) {
        const double start = now_seconds();
        queue_chain();
        queued[i] = now_seconds() - start;
        if (finish)
            finish();
        done[i] = now_seconds() - start;
    }
    printf("%-24s %7.3f us a launch", name, median(done, RUNS) * 1e6 / CHAIN_LAUNCHES);
    if (finish)
        printf(", %.3f of them to queue it", median(queued, RUNS) * 1e6 / CHAIN_LAUNCHES);
    printf("\n");
}
