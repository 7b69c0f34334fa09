/* The header of an .rnl file, as docs/rnl.md specifies it. Hosts are little-endian, as devices are.
 */
#include "codec/rle/rnl_header.h"

#include "codec/rle/call.h"

#include <inttypes.h>
#include <string.h>

_Static_assert(sizeof(rnl_header_words) == RN_RNL_HEADER_BYTES, "the header's size is public");

static const char signature[8] = {'\x92', 'R', 'N', 'L', '\r', '\n', '\x1a', '\n'};

enum {
    SQUARE_WIDTH = 64
};

#define MAX_FILE_BYTES (UINT64_C(1) << 48)

static uint64_t blocks_of(const rn_rnl_header *header, uint32_t block_width) {
    return divide_up(header->width, block_width) *
           divide_up(header->height, RNL_BLOCK_PIXELS / block_width);
}

/* Squares suit rectangles best. Another shape is taken if it saves an eighth of the blocks, so that
 * the table of a thin image stays small. */
static uint32_t choose_block_width(const rn_rnl_header *header) {
    uint32_t best = SQUARE_WIDTH;
    for (uint32_t factor = 2; factor <= SQUARE_WIDTH; factor *= 2) {
        const uint32_t widths[] = {SQUARE_WIDTH * factor, SQUARE_WIDTH / factor};
        for (size_t i = 0; i < 2; i++)
            if (8 * blocks_of(header, widths[i]) <= 7 * blocks_of(header, best))
                best = widths[i];
    }
    return best;
}

uint32_t rnl_pixel_bytes(const rn_rnl_header *header) {
    return header->channels * (uint32_t)rn_scalar_bytes(header->scalar);
}

const char *rnl_complete(rn_rnl_header *header) {
    for (size_t i = 0; i < sizeof header->reserved / sizeof *header->reserved; i++)
        if (header->reserved[i])
            return "a reserved field is not zero";
    if (!header->width || !header->height || header->width > INT32_MAX ||
        header->height > INT32_MAX)
        return "width and height must be from 1 to 2^31 - 1";
    if (!rn_scalar_bytes(header->scalar))
        return "the type of a channel is unknown";
    if (!header->channels || header->channels > RLE_MAX_ELEMENT_BYTES ||
        rnl_pixel_bytes(header) > RLE_MAX_ELEMENT_BYTES)
        return "a pixel must have from 1 to 16 bytes";
    if (!header->block_width)
        header->block_width = choose_block_width(header);
    if (header->block_width > RNL_BLOCK_PIXELS || header->block_width & (header->block_width - 1))
        return "a block's width must be a power of two up to 4,096";
    if (blocks_of(header, header->block_width) > INT32_MAX)
        return "the image is too large: it has 2^31 blocks or more";
    return NULL;
}

rnl_view rnl_whole_view(const rn_rnl_header *header) {
    const uint32_t across = (uint32_t)divide_up(header->width, header->block_width);
    return (rnl_view){.file_bytes = header->file_bytes,
                      .width = header->width,
                      .height = header->height,
                      .block_shift = (uint32_t)__builtin_ctz(header->block_width),
                      .blocks_across = across,
                      .block_count = (uint32_t)blocks_of(header, header->block_width),
                      .region_width = header->width,
                      .region_height = header->height,
                      .touched_across = across};
}

rnl_header_words rnl_words_of(const rn_rnl_header *header) {
    rnl_header_words words = {{
        [RNL_FORM] = RNL_VERSION | (uint32_t)header->scalar << 16 | header->channels << 24,
        [RNL_SHAPE] = (uint32_t)__builtin_ctz(header->block_width),
        [RNL_WIDTH] = header->width,
        [RNL_HEIGHT] = header->height,
    }};
    memcpy(&words.at[RNL_SIGNATURE_LOW], signature, sizeof signature);
    return words;
}

size_t rn_rnl_bound(const rn_rnl_header *header) {
    rn_rnl_header complete = header ? *header : (rn_rnl_header){0};
    if (rnl_complete(&complete))
        return 0;
    const uint64_t blocks = blocks_of(&complete, complete.block_width), most_padding_bytes = 3;
    return rnl_table_end(blocks) + blocks * most_padding_bytes +
           (uint64_t)complete.width * complete.height * rnl_pixel_bytes(&complete);
}

static rn_status read_words(const void *bytes, size_t size_bytes, rnl_header_words *words) {
    if (size_bytes && memcmp(bytes, signature, least(size_bytes, sizeof signature)) != 0)
        return ERROR_SET(RN_ERROR_DATA, "not an .rnl file: the signature is wrong");
    if (size_bytes < sizeof *words)
        return ERROR_SET(RN_ERROR_DATA, "the .rnl header is truncated: it has %zu of %zu bytes",
                         size_bytes, sizeof *words);
    memcpy(words, bytes, sizeof *words);
    if (words->at[RNL_CHECKSUM] != rnl_header_checksum(*words))
        return ERROR_SET(RN_ERROR_DATA, "the .rnl header is damaged: its checksum does not match");
    if ((uint16_t)words->at[RNL_FORM] != RNL_VERSION)
        return ERROR_SET(RN_ERROR_DATA, "the .rnl file has version %u; this release reads %d",
                         (uint16_t)words->at[RNL_FORM], RNL_VERSION);
    if (words->at[RNL_SHAPE] > RNL_BLOCK_SHIFT || words->at[RNL_ZERO])
        return ERROR_SET(RN_ERROR_DATA, "the .rnl header has a bad block width or reserved field");
    return RN_OK;
}

rn_status rn_rnl_read_header(const void *bytes, size_t size_bytes, rn_rnl_header *header) {
    if (!header || (!bytes && size_bytes))
        return ERROR_SET(RN_ERROR_ARGUMENT, "rn_rnl_read_header: an argument is null");
    *header = (rn_rnl_header){0};
    rnl_header_words words;
    TRY(read_words(bytes, size_bytes, &words));
    rn_rnl_header found = {
        .width = words.at[RNL_WIDTH],
        .height = words.at[RNL_HEIGHT],
        .scalar = (rn_scalar)(words.at[RNL_FORM] >> 16 & 0xff),
        .channels = words.at[RNL_FORM] >> 24,
        .block_width = 1U << words.at[RNL_SHAPE],
        .file_bytes = (uint64_t)words.at[RNL_SIZE_HIGH] << 32 | words.at[RNL_SIZE_LOW],
    };
    const char *flaw = rnl_complete(&found);
    if (flaw)
        return ERROR_SET(RN_ERROR_DATA, "the .rnl header is invalid: %s", flaw);
    if (found.file_bytes < rnl_table_end(blocks_of(&found, found.block_width)) ||
        found.file_bytes > MAX_FILE_BYTES)
        return ERROR_SET(RN_ERROR_DATA,
                         "the .rnl header claims %" PRIu32 " x %" PRIu32
                         " pixels, which a file of %" PRIu64 " bytes cannot hold",
                         found.width, found.height, found.file_bytes);
    *header = found;
    return RN_OK;
}
