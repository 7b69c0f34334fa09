/* Tests of the IR and the passes. What kernels compute is tested by the conformance suite. */
#include "groups.h"

int main(void) {
    int failures = test_folding();
    failures += test_validator();
    failures += test_shapes();
    return failures != 0;
}
