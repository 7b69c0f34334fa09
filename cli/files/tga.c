/* TGA files: grey, true colour and colour-mapped, plain or in packets. Packets are always written.
 */
#include "../fail.h"
#include "formats.h"

#include <runnel/rle.h>
#include <stdlib.h>
#include <string.h>

enum {
    HEADER_BYTES = 18,
    FOOTER_BYTES = 26,
    ALPHA_KIND_OFFSET = 494, /* in the extension area */
    PACKET_PIXELS = 128,
    /* Image types. */
    MAPPED = 1,
    TRUE_COLOUR = 2,
    GREY = 3,
    IN_PACKETS = 8,
    /* The descriptor byte. */
    ALPHA_BITS = 0x0f,
    RIGHT_TO_LEFT = 0x10,
    TOP_DOWN = 0x20,
    INTERLEAVED = 0xc0,
    /* What the extension area may say of the attribute bits. */
    ALPHA_UNSTATED = -1,
    ALPHA_STRAIGHT = 3,
    ALPHA_PREMULTIPLIED = 4,
};

static const char signature[] = "TRUEVISION-XFILE.";

typedef struct tga_file {
    size_t width, height, pixel_bytes;
    unsigned type, descriptor;
    bool has_packets;
    size_t colour_bits; /* of a pixel, or of an entry of the map */
    size_t first_entry, entry_count;
    const unsigned char *map;
    unsigned char *data;
    size_t data_bytes;
    int alpha_kind;
} tga_file;

static size_t number_at(const unsigned char *bytes, size_t size_bytes) {
    size_t number = 0;
    while (size_bytes--)
        number = number << 8 | bytes[size_bytes];
    return number;
}

static int find_alpha_kind(const unsigned char *bytes, size_t size_bytes) {
    if (size_bytes < HEADER_BYTES + FOOTER_BYTES ||
        memcmp(bytes + size_bytes - sizeof signature, signature, sizeof signature) != 0)
        return ALPHA_UNSTATED;
    const size_t extension = number_at(bytes + size_bytes - FOOTER_BYTES, 4);
    const bool is_stated = extension && extension + ALPHA_KIND_OFFSET < size_bytes &&
                           number_at(bytes + extension, 2) > ALPHA_KIND_OFFSET;
    return is_stated ? bytes[extension + ALPHA_KIND_OFFSET] : ALPHA_UNSTATED;
}

static void check_kind(const file_job *job, const tga_file *tga, size_t pixel_bits) {
    const size_t bits = tga->colour_bits;
    if (tga->type < MAPPED || tga->type > GREY || tga->descriptor & INTERLEAVED)
        fail("%s: not a TGA file of type 1, 2, 3, 9, 10 or 11 without interleaving", job->path);
    if (tga->type != TRUE_COLOUR && pixel_bits != 8 && pixel_bits != 16)
        fail("%s: TGA greys and indices have 8 or 16 bits, not %zu", job->path, pixel_bits);
    if (tga->type != GREY && bits != 15 && bits != 16 && bits != 24 && bits != 32)
        fail("%s: TGA colours have 15, 16, 24 or 32 bits, not %zu", job->path, bits);
    if (!tga->width || !tga->height)
        fail("%s: the TGA image has no pixels", job->path);
}

static tga_file parse(const file_job *job, unsigned char *bytes, size_t size_bytes) {
    if (size_bytes < HEADER_BYTES)
        fail("%s: the TGA header is truncated", job->path);
    tga_file tga = {.type = bytes[2] & ~(unsigned)IN_PACKETS,
                    .has_packets = bytes[2] & IN_PACKETS,
                    .first_entry = number_at(bytes + 3, 2),
                    .entry_count = bytes[1] ? number_at(bytes + 5, 2) : 0,
                    .width = number_at(bytes + 12, 2),
                    .height = number_at(bytes + 14, 2),
                    .pixel_bytes = (bytes[16] + 7U) / 8,
                    .descriptor = bytes[17],
                    .alpha_kind = find_alpha_kind(bytes, size_bytes)};
    tga.colour_bits = tga.type == MAPPED ? bytes[7] : bytes[16];
    check_kind(job, &tga, bytes[16]);
    const size_t map_offset = HEADER_BYTES + bytes[0], pixels = tga.width * tga.height;
    const size_t data_offset = map_offset + tga.entry_count * ((bytes[7] + 7U) / 8);
    const size_t least_bytes =
        tga.has_packets ? (pixels + PACKET_PIXELS - 1) / PACKET_PIXELS * (1 + tga.pixel_bytes)
                        : pixels * tga.pixel_bytes;
    if (size_bytes < data_offset + least_bytes)
        fail("%s: the file is truncated: %zu bytes cannot hold the %zu x %zu pixels that it claims",
             job->path, size_bytes, tga.width, tga.height);
    tga.map = bytes + map_offset;
    tga.data = bytes + data_offset;
    tga.data_bytes = size_bytes - data_offset;
    return tga;
}

/* The pixels as they are stored, for free(). */
static unsigned char *unpack(file_job *job, const tga_file *tga) {
    const size_t size_bytes = tga->width * tga->height * tga->pixel_bytes;
    unsigned char *pixels = allocate(size_bytes, 1);
    const rn_packets_desc desc = {.elements = files_buffer(pixels, size_bytes, false),
                                  .format = RN_PACKETS_TGA,
                                  .element_bytes = (uint32_t)tga->pixel_bytes,
                                  .row_elements = tga->width,
                                  .packets = files_buffer(tga->data, tga->data_bytes, true)};
    FILES_RUN_CODEC(job, rn_packets_decode(&desc));
    files_fetch(desc.elements, pixels);
    rn_buffer_release(desc.elements);
    rn_buffer_release(desc.packets);
    return pixels;
}

static size_t channels_of(const tga_file *tga) {
    if (tga->type == GREY)
        return tga->pixel_bytes;
    return tga->colour_bits == 32 || (tga->colour_bits == 16 && tga->descriptor & ALPHA_BITS) ? 4
                                                                                              : 3;
}

/* The file's order is blue, green, red; the same swap serves both ways. */
static void copy_pixel(const unsigned char *from, size_t channels, unsigned char *to) {
    to[0] = from[channels < 3 ? 0 : 2];
    if (channels > 1)
        to[1] = from[1];
    if (channels > 2)
        to[2] = from[0];
    if (channels > 3)
        to[3] = from[3];
}

static void widen_pixel(size_t bits, size_t channels, unsigned char *to) {
    for (size_t k = 0; k < 3; k++)
        to[k] = (unsigned char)(((bits >> (10 - 5 * k) & 31) * 255 + 15) / 31);
    if (channels > 3)
        to[3] = bits >> 15 ? UINT8_MAX : 0;
}

static const unsigned char *look_up(const file_job *job, const tga_file *tga,
                                    const unsigned char *pixel) {
    const size_t index = number_at(pixel, tga->pixel_bytes);
    if (index - tga->first_entry >= tga->entry_count)
        fail("%s: the index %zu is outside the colour map", job->path, index);
    return tga->map + (index - tga->first_entry) * ((tga->colour_bits + 7) / 8);
}

static array arrange(const file_job *job, const tga_file *tga, const unsigned char *stored) {
    const size_t channels = channels_of(tga), width = tga->width, pixel_bytes = tga->pixel_bytes;
    const bool is_mapped = tga->type == MAPPED,
               is_narrow = tga->type != GREY && tga->colour_bits < 24;
    const bool is_mirrored = tga->descriptor & RIGHT_TO_LEFT;
    array image = {.scalar = RN_U8, .shape = image_shape(tga->height, width, channels)};
    array_allocate(&image);
    for (size_t row = 0; row < tga->height; row++) {
        const size_t y = tga->descriptor & TOP_DOWN ? row : tga->height - 1 - row;
        unsigned char *line = image.bytes + y * width * channels;
        for (size_t column = 0; column < width; column++, stored += pixel_bytes) {
            const unsigned char *colour = is_mapped ? look_up(job, tga, stored) : stored;
            unsigned char *to = line + (is_mirrored ? width - 1 - column : column) * channels;
            if (is_narrow)
                widen_pixel(number_at(colour, 2), channels, to);
            else
                copy_pixel(colour, channels, to);
        }
    }
    return image;
}

/* Many writers store alpha without declaring it, and many leave the byte zero. */
static bool has_alpha(const tga_file *tga, const array *image, size_t channels) {
    if (tga->descriptor & ALPHA_BITS || tga->alpha_kind != ALPHA_UNSTATED)
        return tga->descriptor & ALPHA_BITS || tga->alpha_kind >= ALPHA_STRAIGHT;
    for (size_t at = channels - 1; at < image->size_bytes; at += channels)
        if (image->bytes[at])
            return true;
    return false;
}

static void divide_by_alpha(array *image, size_t channels) {
    for (unsigned char *at = image->bytes; at < image->bytes + image->size_bytes; at += channels) {
        const unsigned alpha = at[channels - 1];
        for (size_t k = 0; alpha && k + 1 < channels; k++)
            at[k] = at[k] < alpha ? (unsigned char)((at[k] * 255U + alpha / 2) / alpha) : UINT8_MAX;
    }
}

static void settle_alpha(const tga_file *tga, array *image) {
    const size_t channels = channels_of(tga);
    if (channels % 2)
        return;
    if (!has_alpha(tga, image, channels)) {
        array colours = array_with_last_extent(image, channels - 1, NULL);
        colours.shape = image_shape(tga->height, tga->width, channels - 1);
        free(image->bytes);
        *image = colours;
    } else if (tga->alpha_kind == ALPHA_PREMULTIPLIED) {
        divide_by_alpha(image, channels);
    }
}

static array read_tga(file_job *job) {
    size_t size_bytes = 0;
    unsigned char *bytes = file_read_rest(job, &size_bytes);
    const tga_file tga = parse(job, bytes, size_bytes);
    unsigned char *unpacked = tga.has_packets ? unpack(job, &tga) : NULL;
    array image = arrange(job, &tga, unpacked ? unpacked : tga.data);
    settle_alpha(&tga, &image);
    free(unpacked);
    free(bytes);
    return image;
}

static void write_packets(file_job *job, const array *image) {
    const size_t channels = image_channels(&image->shape);
    unsigned char *stored = allocate(image->size_bytes, 1);
    for (size_t at = 0; at < image->size_bytes; at += channels)
        copy_pixel(image->bytes + at, channels, stored + at);
    rn_packets_desc desc = {.elements = files_buffer(stored, image->size_bytes, true),
                            .format = RN_PACKETS_TGA,
                            .element_bytes = (uint32_t)channels,
                            .element_count = image->size_bytes / channels,
                            .row_elements = image->shape.extent[1]};
    size_t size_bytes = rn_packets_bound(&desc);
    unsigned char *packets = allocate(size_bytes, 1);
    desc.packets = files_buffer(packets, size_bytes, false);
    FILES_RUN_CODEC(job, rn_packets_encode(&desc, &size_bytes));
    files_write_front(job, desc.packets, packets, size_bytes);
    rn_buffer_release(desc.elements);
    rn_buffer_release(desc.packets);
    free(packets);
    free(stored);
}

/* Grey with alpha becomes colour, because ImageMagick takes its 16 bits for a colour. */
static void write_tga(file_job *job, const array *given) {
    const size_t height = given->shape.extent[0], width = given->shape.extent[1];
    if (width > UINT16_MAX || height > UINT16_MAX)
        fail("%s: a TGA may have at most %d rows and columns", job->path, UINT16_MAX);
    const array image = image_channels(&given->shape) == 2 ? array_as_rgba(given) : *given;
    const size_t channels = image_channels(&image.shape);
    const unsigned char header[HEADER_BYTES] = {[2] = IN_PACKETS |
                                                      (channels == 1 ? GREY : TRUE_COLOUR),
                                                [12] = (unsigned char)width,
                                                [13] = (unsigned char)(width >> 8),
                                                [14] = (unsigned char)height,
                                                [15] = (unsigned char)(height >> 8),
                                                [16] = (unsigned char)(8 * channels),
                                                [17] = TOP_DOWN | (channels == 4 ? 8 : 0)};
    const unsigned char no_areas[FOOTER_BYTES - sizeof signature] = {0};
    file_write_bytes(job, header, sizeof header);
    write_packets(job, &image);
    file_write_bytes(job, no_areas, sizeof no_areas);
    file_write_bytes(job, signature, sizeof signature);
    if (image.bytes != given->bytes)
        free(image.bytes);
}

const file_format tga_format = {
    .name = "TGA",
    .extensions = {".tga"},
    .channel_counts = 1 << 1 | 1 << 2 | 1 << 3 | 1 << 4,
    .read = read_tga,
    .write = write_tga,
};
