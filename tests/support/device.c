/* The device under test. */
#include "support/device.h"

#include <stdlib.h>
#include <string.h>

rn_device *test_open_device(void) {
    const char *name = getenv("RUNNEL_DEVICE");
    rn_device *device = NULL;
    rn_status status = rn_device_open(name && *name ? name : "cpu", &device);
    if (status == RN_ERROR_NO_DEVICE || status == RN_ERROR_UNSUPPORTED)
        test_skip_program("%s", rn_error_message());
    ASSERT_OK(status);
    return device;
}

void test_skip_if_lacking(const rn_device *device, rn_status status) {
    static const struct {
        rn_feature feature;
        const char *name;
    } features[] = {{RN_FEATURE_DOUBLE, "double precision"},
                    {RN_FEATURE_ATOMICS_64, "64-bit atomics"},
                    {RN_FEATURE_SUBGROUPS, "subgroups"},
                    {RN_FEATURE_COMPUTE, "compute shaders"},
                    {RN_FEATURE_ADDRESSES, "device addresses"}};
    for (size_t i = 0; status == RN_ERROR_UNSUPPORTED && i < sizeof features / sizeof *features;
         i++) {
        const char *need = strstr(rn_error_message(), "this needs ");
        if (!(rn_device_describe(device)->features & features[i].feature) && need &&
            strstr(need, features[i].name))
            test_skip("the device lacks %s", features[i].name);
    }
}

int test_run_group(const rn_device *device, const char *name, const struct CMUnitTest *tests,
                   size_t count) {
    const rn_device_info *info = rn_device_describe(device);
    print_message("Group: %s | %s | %s\n", name, info->backend, info->model);
    return _cmocka_run_group_tests(name, tests, count, NULL, NULL);
}
