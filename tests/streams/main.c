/* The stream suite, on the device that RUNNEL_DEVICE names. Arguments choose groups. */
#include "streams/fixture.h"
#include "streams/sample.h"

#include <string.h>

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        int (*run)(void);
        bool is_by_request;
    } groups[] = {
        {"forms", run_form_tests, false},           {"shapes", run_shape_tests, false},
        {"reductions", run_reduction_tests, false}, {"refusals", run_refusal_tests, false},
        {"brook", run_brook_tests, false},          {"confinement", run_confinement_tests, false},
        {"shape-sweep", run_shape_sweep, true},     {"reduction-sweep", run_reduction_sweep, true},
    };
    fixture_device = test_open_device();
    int failures = 0, matches = 0;
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        bool is_wanted = argc == 1 && !groups[i].is_by_request;
        for (int arg = 1; arg < argc; arg++)
            is_wanted |= strcmp(argv[arg], groups[i].name) == 0;
        matches += is_wanted;
        failures += is_wanted ? groups[i].run() : 0;
        sample_release_all();
    }
    fixture_release();
    rn_device_release(fixture_device);
    return failures || matches < argc - 1;
}
