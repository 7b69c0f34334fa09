#include "peers.h"

#include <squish.h>
#include <string.h>

#define STB_DXT_STATIC
#define STB_DXT_IMPLEMENTATION
#include <stb/stb_dxt.h>

template <typename Encode>
static void each_block(const unsigned char *rgba, size_t width, size_t height,
                       unsigned char *blocks, Encode encode) {
    for (size_t y = 0; y < height; y += 4) {
        for (size_t x = 0; x < width; x += 4, blocks += 8) {
            unsigned char pixels[4][16];
            for (size_t row = 0; row < 4; row++)
                memcpy(pixels[row], rgba + ((y + row) * width + x) * 4, sizeof pixels[row]);
            encode(pixels[0], blocks);
        }
    }
}

void peer_stb_high_quality(const unsigned char *rgba, size_t width, size_t height,
                           unsigned char *blocks) {
    each_block(rgba, width, height, blocks, [](const unsigned char *pixels, unsigned char *block) {
        stb_compress_dxt_block(block, pixels, 0, STB_DXT_HIGHQUAL);
    });
}

/* Its default weights the channels equally. */
void peer_squish_cluster_fit(const unsigned char *rgba, size_t width, size_t height,
                             unsigned char *blocks) {
    each_block(rgba, width, height, blocks, [](const unsigned char *pixels, unsigned char *block) {
        squish::Compress(pixels, block, squish::kDxt1 | squish::kColourClusterFit);
    });
}
