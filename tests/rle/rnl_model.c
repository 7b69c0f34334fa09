/* A plain writer of .rnl files. */
#include "rnl_model.h"

enum {
    BLOCK_PIXELS = 4096
};

static uint32_t checksum(uint32_t first_number, const uint32_t *words, size_t count) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t x = words[i] + (first_number + i + 1) * 0x9e3779b9U;
        x ^= x >> 16;
        x *= 0x85ebca6bU;
        x ^= x >> 13;
        x *= 0xc2b2ae35U;
        sum += x ^ x >> 16;
    }
    return sum;
}

void model_seal_header(model_file file) {
    file.words[9] = checksum(0, file.words, 9);
}

void model_seal_block(model_file file, uint32_t block, size_t payload_bytes) {
    uint32_t *entry = file.words + MODEL_HEADER_WORDS + 3 * block;
    entry[2] = checksum(0, &block, 1) + checksum(1, entry, 2) +
               checksum(3, file.words + entry[0] / 4, payload_bytes / 4);
}

static size_t padded(size_t size_bytes) {
    return (size_bytes + 3) / 4 * 4;
}

static void add_block(model_file *file, uint32_t block, const unsigned char *pixels, size_t count,
                      size_t pixel_bytes) {
    uint16_t starts[BLOCK_PIXELS] = {0};
    size_t runs = 1;
    for (size_t i = 1; i < count; i++)
        if (memcmp(pixels + i * pixel_bytes, pixels + (i - 1) * pixel_bytes, pixel_bytes) != 0)
            starts[runs++] = (uint16_t)i;
    const size_t list_bytes = padded(2 * (runs - 1)), bitmap_bytes = padded((count + 7) / 8);
    size_t start_bytes = list_bytes <= bitmap_bytes ? list_bytes : bitmap_bytes;
    uint32_t kind = list_bytes <= bitmap_bytes ? 1 : 2;
    unsigned char *payload = (unsigned char *)file->words + file->size_bytes;
    if (padded(count * pixel_bytes) <= start_bytes + padded(runs * pixel_bytes)) {
        kind = 0, start_bytes = 0, runs = count;
        memcpy(payload, pixels, count * pixel_bytes);
    }
    if (kind == 1)
        memcpy(payload, starts + 1, 2 * (runs - 1));
    for (size_t run = 0; kind == 2 && run < runs; run++)
        payload[starts[run] / 8] |= 1 << starts[run] % 8;
    for (size_t run = 0; kind != 0 && run < runs; run++)
        memcpy(payload + start_bytes + run * pixel_bytes, pixels + starts[run] * pixel_bytes,
               pixel_bytes);
    file->words[MODEL_HEADER_WORDS + 3 * block] = (uint32_t)file->size_bytes;
    file->words[MODEL_HEADER_WORDS + 3 * block + 1] = (uint32_t)(runs - 1) << 16 | kind << 28;
    model_seal_block(*file, block, start_bytes + padded(runs * pixel_bytes));
    file->size_bytes += start_bytes + padded(runs * pixel_bytes);
}

model_file model_write(const rn_rnl_header *header, const unsigned char *pixels) {
    const size_t pixel_bytes = header->channels * rn_scalar_bytes(header->scalar);
    const size_t width = header->width, height = header->height;
    const size_t across = header->block_width, down = BLOCK_PIXELS / across;
    const size_t blocks = (width + across - 1) / across * ((height + down - 1) / down);
    model_file file = {memory(40 + 16 * blocks + width * height * pixel_bytes, 1),
                       40 + 12 * blocks};
    unsigned char *cut = memory(BLOCK_PIXELS, pixel_bytes);
    uint32_t block = 0;
    for (size_t top = 0; top < height; top += down)
        for (size_t left = 0; left < width; left += across) {
            size_t count = 0;
            for (size_t y = top; y < top + down && y < height; y++)
                for (size_t x = left; x < left + across && x < width; x++)
                    memcpy(cut + count++ * pixel_bytes, pixels + (y * width + x) * pixel_bytes,
                           pixel_bytes);
            add_block(&file, block++, cut, count, pixel_bytes);
        }
    file.words[0] = 0x4c4e5292;
    file.words[1] = 0x0a1a0a0d;
    file.words[2] = 1 | (uint32_t)header->scalar << 16 | header->channels << 24;
    file.words[3] = (uint32_t)__builtin_ctz(header->block_width);
    file.words[4] = header->width;
    file.words[5] = header->height;
    file.words[6] = (uint32_t)file.size_bytes;
    model_seal_header(file);
    return file;
}
