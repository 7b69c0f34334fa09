/* The device under test. */
#include "support/device.h"

#include "support/test.h"

#include <stdlib.h>

rn_device *test_open_device(void) {
    const char *name = getenv("RUNNEL_DEVICE");
    rn_device *device = NULL;
    rn_status status = rn_device_open(name && *name ? name : "cpu", &device);
    if (status == RN_ERROR_NO_DEVICE || status == RN_ERROR_UNSUPPORTED)
        test_skip_program("%s", rn_error_message());
    ASSERT_OK(status);
    return device;
}
