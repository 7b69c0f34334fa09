/* A user's program, in C and in C++: brightens four pixels on the device that it is given, and
 * counts their runs. */
#include "brighten.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    unsigned char pixels[4] = {0, 100, 200, 250};
    rn_buffer_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.scalar = RN_U8;
    desc.extent[0] = sizeof pixels;
    desc.data = pixels;

    rn_device *device = NULL;
    brighten_program program;
    rn_runs_desc runs;
    size_t run_count = 0;
    memset(&runs, 0, sizeof runs);
    if (rn_device_open(argc > 1 ? argv[1] : NULL, &device) || brighten_load(device, &program) ||
        rn_buffer_create(device, &desc, &runs.elements) ||
        brighten_run_brighten(program, NULL, runs.elements, 40, runs.elements) ||
        rn_runs_encode(&runs, &run_count) ||
        rn_buffer_read(NULL, runs.elements, 0, sizeof pixels, pixels)) {
        fprintf(stderr, "%s\n", rn_error_message());
        return 1;
    }
    printf("%d %d %d %d in %zu runs\n", pixels[0], pixels[1], pixels[2], pixels[3], run_count);
    rn_buffer_release(runs.elements);
    rn_program_release(program.program);
    rn_device_release(device);
    return 0;
}
