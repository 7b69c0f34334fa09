/* The pipeline of getting-started.md in plain C: 400 rows of 600 RGB pixels come in on standard
 * input, and their edges go out. */
#include <stdint.h>
#include <stdio.h>

enum {
    WIDTH = 600,
    HEIGHT = 400,
    PIXELS = WIDTH * HEIGHT,
    THRESHOLD = 100
};

static int within(int position, int extent) {
    return position < 0 ? 0 : position >= extent ? extent - 1 : position;
}

/* Weighs the 5 x 5 neighbours of a pixel by their column and their row. */
static int convolve(const uint8_t *image, int pixel, const int across[5], const int down[5]) {
    int sum = 0;
    for (int j = 0; j < 5; j++)
        for (int i = 0; i < 5; i++) {
            const int x = within(pixel % WIDTH + i - 2, WIDTH);
            const int y = within(pixel / WIDTH + j - 2, HEIGHT);
            sum += across[i] * down[j] * image[y * WIDTH + x];
        }
    return sum;
}

static void equalise(uint8_t *image) {
    int no_brighter[256] = {0};
    for (int i = 0; i < PIXELS; i++)
        for (int level = image[i]; level < 256; level++)
            no_brighter[level]++;
    for (int i = 0; i < PIXELS; i++)
        image[i] = (uint8_t)(255 * no_brighter[image[i]] / PIXELS);
}

int main(void) {
    static const int bell[5] = {1, 4, 6, 4, 1}, slope[5] = {0, -1, 0, 1}, ridge[5] = {0, 1, 2, 1};
    static uint8_t rgb[PIXELS][3], grey[PIXELS], soft[PIXELS], edges[PIXELS];
    if (fread(rgb, sizeof rgb, 1, stdin) != 1)
        return 1;
    for (int i = 0; i < PIXELS; i++)
        grey[i] = (uint8_t)((77 * rgb[i][0] + 150 * rgb[i][1] + 29 * rgb[i][2] + 128) / 256);
    for (int i = 0; i < PIXELS; i++)
        soft[i] = (uint8_t)((convolve(grey, i, bell, bell) + 128) / 256);
    equalise(soft);
    for (int i = 0; i < PIXELS; i++) {
        const int dx = convolve(soft, i, slope, ridge), dy = convolve(soft, i, ridge, slope);
        edges[i] = dx * dx + dy * dy > THRESHOLD * THRESHOLD ? 255 : 0;
    }
    return fwrite(edges, sizeof edges, 1, stdout) != 1;
}
