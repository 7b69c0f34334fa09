/* Tests the block codec on RUNNEL_DEVICE.
 *
 *     test_bc [--thorough] [PATTERN OF TESTS' NAMES] */
#include "fixture.h"

#include <string.h>

rn_device *device;
bool is_thorough;

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--thorough") == 0)
            is_thorough = true;
        else
            cmocka_set_test_filter(argv[i]);
    }
    device = test_open_device();
    int failures = test_decoding();
    if (rn_device_describe(device)->features & RN_FEATURE_COMPUTE)
        failures += test_arguments() + test_encoding() + test_mipmaps();
    rn_device_release(device);
    return failures != 0;
}
