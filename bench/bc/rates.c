/* Every format's speed on RUNNEL_DEVICE, over a photo that is repeated to fill a square.
 *
 *     bench_bc_rates PHOTO EXTENT [PART OF A ROW'S NAME] */
#include "fail.h"
#include "trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct row {
    const char *name;
    rn_bc_desc desc;
    size_t channels;
    bool is_texture;
} row;

static const row ROWS[] = {
    {"BC1 from RGBA", {.format = RN_BC1}, 4, false},
    {"BC1 from RGB", {.format = RN_BC1}, 3, false},
    {"BC1 from a texture", {.format = RN_BC1}, 4, true},
    {"BC1 with mipmaps", {.format = RN_BC1, .level_count = RN_BC_ALL_LEVELS}, 4, false},
    {"BC2", {.format = RN_BC2}, 4, false},
    {"BC3", {.format = RN_BC3}, 4, false},
    {"BC4 from one channel", {.format = RN_BC4}, 1, false},
    {"BC5 from two channels", {.format = RN_BC5}, 2, false},
};

static trial prepare(rn_device *device, const array *rgba, size_t extent, const row *how) {
    array tile = array_with_last_extent(rgba, how->channels, NULL);
    if (how->desc.format == RN_BC2 || how->desc.format == RN_BC3) /* an alpha that takes work */
        for (size_t at = 0; at < tile.size_bytes; at += 4)
            tile.bytes[at + 3] = tile.bytes[at + 1];
    array image = trial_repeat(&tile, extent, extent);
    free(tile.bytes);
    trial made = trial_create(device, &image);
    if (how->is_texture) {
        rn_texture_desc desc = {.extent = {made.pixels.width, made.pixels.height},
                                .data = image.bytes};
        rn_buffer_release(made.pixels.buffer);
        made.pixels = (rn_pixels){0};
        check(rn_texture_create(device, &desc, &made.pixels.texture));
    }
    free(image.bytes);
    return made;
}

static void run_row(rn_device *device, const array *rgba, size_t extent, const row *how) {
    static const rn_bc_quality qualities[] = {RN_BC_FAST, RN_BC_DEFAULT, RN_BC_BEST};
    trial on_device = prepare(device, rgba, extent, how);
    rn_bc_desc desc = how->desc;
    printf("| %s |", how->name);
    for (size_t i = 0; i < sizeof qualities / sizeof *qualities; i++) {
        desc.quality = qualities[i];
        double rate = trial_rate(&on_device, TRIAL_ENCODE, &desc);
        printf(" %.4g (%.2f dB) |", rate / 1e9, trial_psnr(&on_device, &desc));
    }
    printf(" %.4g |\n", trial_rate(&on_device, TRIAL_DECODE, &desc) / 1e9);
    if (fflush(stdout) != 0)
        fail_file("standard output");
    trial_release(&on_device);
}

int main(int argc, char **argv) {
    size_t extent = argc > 2 ? strtoul(argv[2], NULL, 10) : 0;
    if (!extent || argc > 4)
        fail("usage: bench_bc_rates PHOTO EXTENT [PART OF A ROW'S NAME]");
    rn_device *device = NULL;
    check(rn_device_open(NULL, &device));
    array rgba = trial_read_image(argv[1]);
    const rn_device_info *info = rn_device_describe(device);
    printf("Gpixel/s over %zu x %zu pixels on %s (%s)\n\n"
           "| | `fast` | `default` | `best` | Decoding |\n|---|---|---|---|---|\n",
           extent, extent, info->name, info->model);
    for (size_t i = 0; i < sizeof ROWS / sizeof *ROWS; i++)
        if (argc < 4 || strstr(ROWS[i].name, argv[3]))
            run_row(device, &rgba, extent, &ROWS[i]);
    free(rgba.bytes);
    rn_device_release(device);
}
