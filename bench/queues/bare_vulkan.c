/* The chain on bare Vulkan's first device, as one command buffer that is submitted again. */
#include "../workers/engine.h"
#include "chain.h"

static void run_chain(void) {
    engine_launch(NULL, false);
}

int main(void) {
    static unsigned char places[CHAIN_ITEMS * sizeof(int)];
    static const bench_plan plan = {.args[0].size_bytes = sizeof places};
    engine_open("vulkan", "");
    engine_load(&plan, places);
    chain_report("bare command buffer", run_chain, NULL);
    return 0;
}
