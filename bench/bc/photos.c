/* BC1 on one CPU thread, beside stb_dxt and libsquish: PSNR and speed for each photo.
 *
 *     bench_bc_photos PHOTO... */
#include "fail.h"
#include "peers.h"
#include "stopwatch.h"
#include "trial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    QUALITY_COUNT = 3,
    STB_CALLS = 5,
};

typedef struct score {
    double psnr, rate;
} score;

static score run_peer(peer_encoder *encode, size_t calls, const array *image,
                      const trial *on_device) {
    size_t width = image->shape.extent[1], height = image->shape.extent[0];
    size_t size_bytes = rn_bc_size_bytes(RN_BC1, width, height, 1);
    unsigned char *blocks = allocate(size_bytes, 1);
    double seconds[STB_CALLS];
    for (size_t i = 0; i < calls; i++) {
        double start = now_seconds();
        encode(image->bytes, width, height, blocks);
        seconds[i] = now_seconds() - start;
    }
    check(rn_buffer_write(NULL, on_device->blocks, 0, size_bytes, blocks));
    free(blocks);
    return (score){trial_psnr(on_device, &(rn_bc_desc){0}),
                   (double)(width * height) / median(seconds, calls)};
}

/* Gives each quality's gain in PSNR over its peer, and its speed as a multiple of the peer's. */
static void run_photo(rn_device *device, const char *path, score gains[QUALITY_COUNT]) {
    static const rn_bc_quality qualities[QUALITY_COUNT] = {RN_BC_FAST, RN_BC_DEFAULT, RN_BC_BEST};
    array file = trial_read_image(path);
    array image = trial_repeat(&file, file.shape.extent[1] / 4 * 4, file.shape.extent[0] / 4 * 4);
    free(file.bytes);
    for (size_t alpha = 3; alpha < image.size_bytes; alpha += 4)
        image.bytes[alpha] = UINT8_MAX;
    trial on_device = trial_create(device, &image);
    score stb = run_peer(peer_stb_high_quality, STB_CALLS, &image, &on_device);
    score squish = run_peer(peer_squish_cluster_fit, 1, &image, &on_device);
    printf("| %s | %.2f, %.0f | %.2f, %.2f |", basename(path), stb.psnr, stb.rate / 1e6,
           squish.psnr, squish.rate / 1e6);
    for (size_t i = 0; i < QUALITY_COUNT; i++) {
        rn_bc_desc desc = {.quality = qualities[i]};
        score peer = qualities[i] == RN_BC_BEST ? squish : stb;
        double rate = trial_rate(&on_device, TRIAL_ENCODE, &desc);
        gains[i] = (score){trial_psnr(&on_device, &desc) - peer.psnr, rate / peer.rate};
        printf(" %+.2f, %.0f (%.0fx) |", gains[i].psnr, rate / 1e6, gains[i].rate);
    }
    putchar('\n');
    trial_release(&on_device);
    free(image.bytes);
}

int main(int argc, char **argv) {
    if (argc < 2)
        fail("usage: bench_bc_photos PHOTO...");
    setenv("RUNNEL_CPU_THREADS", "1", 1);
    rn_device *device = NULL;
    check(rn_device_open("cpu", &device));
    puts("Each cell has the PSNR in dB, then Mpixel/s.\n\n"
         "| Photo | stb_dxt | libsquish | `fast` against stb_dxt | `default` against stb_dxt "
         "| `best` against libsquish |\n|---|---|---|---|---|---|");
    score sums[QUALITY_COUNT] = {{0}}, gains[QUALITY_COUNT];
    for (int i = 1; i < argc; i++) {
        run_photo(device, argv[i], gains);
        for (size_t k = 0; k < QUALITY_COUNT; k++)
            sums[k] = (score){sums[k].psnr + gains[k].psnr, sums[k].rate + log(gains[k].rate)};
    }
    printf("| Mean; geometric for speed | | |");
    for (size_t k = 0; k < QUALITY_COUNT; k++)
        printf(" %+.2f (%.0fx) |", sums[k].psnr / (argc - 1), exp(sums[k].rate / (argc - 1)));
    putchar('\n');
    rn_device_release(device);
}
