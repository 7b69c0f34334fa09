/* A user's program, in C and in C++: brightens four pixels on the device that it is given. */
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
    rn_buffer *image = NULL;
    brighten_program program;
    if (rn_device_open(argc > 1 ? argv[1] : NULL, &device) || brighten_load(device, &program) ||
        rn_buffer_create(device, &desc, &image) ||
        brighten_run_brighten(program, NULL, image, 40, image) ||
        rn_buffer_read(NULL, image, 0, sizeof pixels, pixels)) {
        fprintf(stderr, "%s\n", rn_error_message());
        return 1;
    }
    printf("%d %d %d %d\n", pixels[0], pixels[1], pixels[2], pixels[3]);
    rn_buffer_release(image);
    rn_program_release(program.program);
    rn_device_release(device);
    return 0;
}
