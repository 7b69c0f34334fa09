/* test_algo WORD...
 *
 * A word is a group of tests, or one of these, which changes those after it:
 *     wide      longer inputs too
 *     large     the shapes of large inputs at every length
 *     long      64-bit positions at every length
 *     reversed  tiles start from the last, so that each must give up waiting */
#include "algo/store.h"
#include "fixture.h"
#include "runtime/objects.h"

#include <stdio.h>
#include <string.h>

rn_device *device;
algo_tuning *tuning;
bool is_wide;

void reverse_tiles(void) {
    tuning->reverses_tiles = true;
    tuning->claims_tiles = false;
    tuning->patience = 1;
}

static const struct {
    const char *name;
    int (*run)(void);
} groups[] = {{"each", run_each},       {"reduce", run_reduce},     {"scan", run_scan},
              {"compact", run_compact}, {"segments", run_segments}, {"vectors", run_vectors},
              {"calls", run_calls},     {"faults", run_faults},     {"huge", run_huge},
              {"types", run_types}};

static int obey(const char *word) {
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (strcmp(word, groups[i].name) == 0)
            return groups[i].run();
    if (strcmp(word, "wide") == 0) {
        is_wide = true;
    } else if (strcmp(word, "large") == 0) {
        tuning->small_count = 0;
    } else if (strcmp(word, "long") == 0) {
        tuning->is_always_long = true;
    } else if (strcmp(word, "reversed") == 0) {
        reverse_tiles();
    } else {
        fprintf(stderr, "there is no group \"%s\"\n", word);
        return 1;
    }
    return 0;
}

int main(int argc, char **argv) {
    device = test_open_device();
    rn_algo_trim(device); /* makes its store */
    tuning = &((algo_store *)device->attachment)->tuning;
    int failures = argc == 1;
    for (int i = 1; i < argc; i++)
        failures += obey(argv[i]);
    rn_device_release(device);
    return failures != 0;
}
