/* Tests of the front end alone. What kernels compute is tested by the conformance suite. */
#include "harness.h"

int main(void) {
    int failures = test_preprocessor();
    failures += test_includes();
    failures += test_programs();
    failures += test_errors();
    failures += test_lowering();
    failures += test_printf();
    failures += test_limits();
    failures += test_cuda();
    return failures != 0;
}
