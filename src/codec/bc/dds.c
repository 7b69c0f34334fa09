/* DDS headers. The sizes and flags that a header states are often wrong in real files, so the
 * layout follows from the format and the counts alone, and is then checked against the file. */
#include "codec/bc/format.h"
#include "runtime/require.h"

#include <ctype.h>
#include <endian.h>
#include <runnel/dds.h>
#include <string.h>

/* Little-endian words. The last five are the DX10 extension. */
typedef struct dds_header {
    char magic[4];
    uint32_t size, flags, height, width, linear_size, depth, level_count, unused[11];
    uint32_t format_size, format_flags;
    char code[4];
    uint32_t bit_count, masks[4];
    uint32_t caps, caps2, unused_caps[3];
    uint32_t dxgi, dimension, misc_flags, array_size, alpha_mode;
} dds_header;

_Static_assert(sizeof(dds_header) == RN_DDS_MAX_HEADER_BYTES, "it has no padding");
_Static_assert(BYTE_ORDER == LITTLE_ENDIAN, "headers are copied as they lie");

enum {
    LEGACY_BYTES = offsetof(dds_header, dxgi),
    STATED_HEADER_BYTES = 124,
    STATED_FORMAT_BYTES = 32,
    MAX_IMAGES = 1 << 16,
    CUBE_FACES = 6,

    FLAGS_USUAL = 0x81007, /* caps, height, width, format and linear size */
    FLAG_LEVELS = 0x20000,
    FLAG_DEPTH = 0x800000,
    FORMAT_HAS_CODE = 0x4,
    CAPS_COMPLEX = 0x8,
    CAPS_TEXTURE = 0x1000,
    CAPS_LEVELS = 0x400000,
    CAPS2_CUBE = 0x200,
    CAPS2_FACES = 0xfc00,
    CAPS2_VOLUME = 0x200000,

    DIMENSION_1D = 2,
    DIMENSION_2D = 3,
    DIMENSION_3D = 4,
    MISC_CUBE = 0x4,
    ALPHA_MODE_BITS = 0x7,
    ALPHA_PREMULTIPLIED = 2,
    DXGI_BC6 = 94,
    DXGI_BC7 = 97,
    DXGI_BC7_LAST = 99,
};

#define DAMAGED(...) ERROR_SET(RN_ERROR_DATA, __VA_ARGS__)

/* Layout. */

static bool needs_dx10(const rn_dds_desc *desc) {
    bool is_array = desc->shape != RN_DDS_VOLUME &&
                    desc->image_count > (desc->shape == RN_DDS_CUBE ? CUBE_FACES : 1);
    return desc->has_dx10_header || desc->is_srgb || is_array ||
           (desc->is_premultiplied && !bc_format_of(desc->format)->premultiplied_code);
}

static size_t header_bytes_of(const rn_dds_desc *desc) {
    return needs_dx10(desc) ? sizeof(dds_header) : LEGACY_BYTES;
}

/* Fills in the defaults. The limits keep every size under 2^58. */
static rn_status complete(rn_dds_desc *desc) {
    REQUIRE_UNRESERVED(desc);
    REQUIRE(bc_format_of(desc->format), "%d is no block format", (int)desc->format);
    REQUIRE((unsigned)desc->shape <= RN_DDS_VOLUME, "%d is no DDS shape", (int)desc->shape);
    REQUIRE(bc_is_valid_extent(desc->width) && bc_is_valid_extent(desc->height),
            "a DDS image of %zu x %zu pixels is outside the limits of 1 to %d on each side",
            desc->width, desc->height, RN_BC_MAX_EXTENT);
    REQUIRE(!desc->is_srgb || bc_format_of(desc->format)->is_colour, "%s cannot be sRGB",
            rn_bc_format_name(desc->format));
    if (!desc->image_count)
        desc->image_count = desc->shape == RN_DDS_CUBE ? CUBE_FACES : 1;
    REQUIRE(desc->image_count <= MAX_IMAGES, "a DDS file may hold at most %d images", MAX_IMAGES);
    REQUIRE(desc->shape != RN_DDS_CUBE || desc->image_count % CUBE_FACES == 0,
            "%u images do not make whole cubes", desc->image_count);
    size_t depth = desc->shape == RN_DDS_VOLUME ? desc->image_count : 1;
    uint32_t most = rn_bc_level_count(desc->width | depth, desc->height);
    if (!desc->level_count || desc->level_count == RN_BC_ALL_LEVELS)
        desc->level_count = desc->level_count ? most : 1;
    REQUIRE(desc->level_count <= most, "a DDS image of %zu x %zu pixels cannot have %u levels",
            desc->width, desc->height, desc->level_count);
    return RN_OK;
}

static size_t images_at(const rn_dds_desc *desc, uint32_t level) {
    return rn_bc_level_extent(desc->image_count, desc->shape == RN_DDS_VOLUME ? level : 0);
}

static size_t level_bytes(const rn_dds_desc *desc, uint32_t level) {
    return rn_bc_size_bytes(desc->format, rn_bc_level_extent(desc->width, level),
                            rn_bc_level_extent(desc->height, level), 1);
}

static rn_dds_surface surface_of(const rn_dds_desc *desc, size_t image, uint32_t level) {
    size_t offset = header_bytes_of(desc);
    if (desc->shape == RN_DDS_VOLUME) {
        for (uint32_t larger = 0; larger < level; larger++)
            offset += images_at(desc, larger) * level_bytes(desc, larger);
        offset += image * level_bytes(desc, level);
    } else {
        offset +=
            image * rn_bc_size_bytes(desc->format, desc->width, desc->height, desc->level_count) +
            rn_bc_size_bytes(desc->format, desc->width, desc->height, level);
    }
    return (rn_dds_surface){rn_bc_level_extent(desc->width, level),
                            rn_bc_level_extent(desc->height, level), offset,
                            level_bytes(desc, level)};
}

rn_status rn_dds_locate(const rn_dds_desc *desc, uint32_t image, uint32_t level,
                        rn_dds_surface *surface) {
    REQUIRE_GIVEN(desc);
    REQUIRE_GIVEN(surface);
    rn_dds_desc whole = *desc;
    TRY(complete(&whole));
    REQUIRE(level < whole.level_count, "there is no level %u: the last is %u", level,
            whole.level_count - 1);
    REQUIRE(image < images_at(&whole, level), "there is no image %u: the last is %zu", image,
            images_at(&whole, level) - 1);
    *surface = surface_of(&whole, image, level);
    return RN_OK;
}

/* Reading. */

static bool has_code(const dds_header *header, const char *code) {
    return code && memcmp(header->code, code, sizeof header->code) == 0;
}

static rn_status parse_legacy_format(const dds_header *header, rn_dds_desc *desc) {
    for (desc->format = 0; bc_format_of(desc->format); desc->format++) {
        const bc_format *format = bc_format_of(desc->format);
        desc->is_premultiplied = has_code(header, format->premultiplied_code);
        if (desc->is_premultiplied || has_code(header, format->codes[0]) ||
            has_code(header, format->codes[1]))
            return RN_OK;
    }
    char shown[sizeof header->code + 1] = "";
    for (size_t i = 0; i < sizeof header->code; i++)
        shown[i] = isalnum((unsigned char)header->code[i]) ? header->code[i] : '?';
    return DAMAGED("the DDS file's format is '%s', and only BC1 to BC5 are supported", shown);
}

static rn_status parse_legacy(const dds_header *header, rn_dds_desc *desc) {
    if (header->caps2 & CAPS2_VOLUME) {
        desc->shape = RN_DDS_VOLUME;
        desc->image_count = header->depth;
    } else if (header->caps2 & CAPS2_CUBE) {
        if ((header->caps2 & CAPS2_FACES) != CAPS2_FACES)
            return DAMAGED("the DDS file's cube lacks some of its faces");
        desc->shape = RN_DDS_CUBE;
    }
    return parse_legacy_format(header, desc);
}

static rn_status parse_dx10_format(uint32_t dxgi, rn_dds_desc *desc) {
    for (desc->format = 0; bc_format_of(desc->format); desc->format++) {
        const bc_format *format = bc_format_of(desc->format);
        desc->is_srgb = format->is_colour && dxgi == format->dxgi + 1;
        if (desc->is_srgb || dxgi == format->dxgi || dxgi == format->dxgi - 1)
            return RN_OK;
    }
    const char *name = dxgi < DXGI_BC6 || dxgi > DXGI_BC7_LAST ? ""
                       : dxgi < DXGI_BC7                       ? " (BC6H)"
                                                               : " (BC7)";
    return DAMAGED("the DDS file's DXGI format is %u%s, and only BC1 to BC5 are supported", dxgi,
                   name);
}

static rn_status parse_dx10(const dds_header *header, rn_dds_desc *desc) {
    if (header->dimension < DIMENSION_1D || header->dimension > DIMENSION_3D)
        return DAMAGED("the DDS file's resource dimension is %u, which is no texture",
                       header->dimension);
    if (header->array_size > (header->dimension == DIMENSION_3D ? 1 : MAX_IMAGES))
        return DAMAGED("the DDS file's array size of %u is too large", header->array_size);
    desc->image_count = header->array_size;
    if (header->dimension == DIMENSION_3D) {
        desc->shape = RN_DDS_VOLUME;
        desc->image_count = header->depth;
    } else if (header->misc_flags & MISC_CUBE) {
        desc->shape = RN_DDS_CUBE;
        desc->image_count *= CUBE_FACES;
    }
    desc->is_premultiplied = (header->alpha_mode & ALPHA_MODE_BITS) == ALPHA_PREMULTIPLIED;
    return parse_dx10_format(header->dxgi, desc);
}

static rn_status parse_header(const void *file, size_t size_bytes, rn_dds_desc *desc) {
    dds_header header = {0};
    if (size_bytes)
        memcpy(&header, file, size_bytes < sizeof header ? size_bytes : sizeof header);
    if (memcmp(header.magic, "DDS ", sizeof header.magic) != 0)
        return DAMAGED("not a DDS file");
    desc->has_dx10_header = has_code(&header, "DX10");
    if (size_bytes < header_bytes_of(desc))
        return DAMAGED("the DDS file is cut short in its header, at %zu bytes", size_bytes);
    if (header.size != STATED_HEADER_BYTES)
        return DAMAGED("the DDS header gives its size as %u, not %d", header.size,
                       STATED_HEADER_BYTES);
    if (!(header.format_flags & FORMAT_HAS_CODE))
        return DAMAGED("the DDS file is not compressed, and only BC1 to BC5 are supported");
    if (header.level_count == RN_BC_ALL_LEVELS)
        return DAMAGED("a DDS image cannot have %u levels", header.level_count);
    desc->width = header.width;
    desc->height = header.height;
    desc->level_count = header.level_count;
    TRY((desc->has_dx10_header ? parse_dx10 : parse_legacy)(&header, desc));
    return complete(desc) == RN_OK ? RN_OK : RN_ERROR_DATA;
}

rn_status rn_dds_parse(const void *file, size_t size_bytes, rn_dds_desc *desc) {
    REQUIRE_GIVEN(desc);
    *desc = (rn_dds_desc){0};
    REQUIRE(file || !size_bytes, "rn_dds_parse: `file` is null");
    rn_dds_desc found = {0};
    TRY(parse_header(file, size_bytes, &found));
    uint32_t level = found.level_count - 1;
    rn_dds_surface last = surface_of(&found, images_at(&found, level) - 1, level);
    if (last.offset_bytes + last.size_bytes > size_bytes)
        return DAMAGED(
            "the DDS file is cut short: it has %zu bytes, and its %zu x %zu pixels of %s need %zu",
            size_bytes, found.width, found.height, rn_bc_format_name(found.format),
            last.offset_bytes + last.size_bytes);
    *desc = found;
    return RN_OK;
}

/* Writing. */

static void describe_shape(const rn_dds_desc *desc, dds_header *header) {
    header->dimension = DIMENSION_2D;
    header->array_size = desc->image_count;
    if (desc->shape == RN_DDS_VOLUME) {
        header->flags |= FLAG_DEPTH;
        header->depth = desc->image_count;
        header->caps2 = CAPS2_VOLUME;
        header->dimension = DIMENSION_3D;
        header->array_size = 1;
    } else if (desc->shape == RN_DDS_CUBE) {
        header->caps2 = CAPS2_CUBE | CAPS2_FACES;
        header->misc_flags = MISC_CUBE;
        header->array_size /= CUBE_FACES;
    }
    header->caps |= header->caps2 ? CAPS_COMPLEX : 0;
}

rn_status rn_dds_write_header(const rn_dds_desc *desc,
                              unsigned char header[RN_DDS_MAX_HEADER_BYTES], size_t *header_bytes) {
    REQUIRE_GIVEN(desc);
    REQUIRE_GIVEN(header);
    REQUIRE_GIVEN(header_bytes);
    rn_dds_desc whole = *desc;
    TRY(complete(&whole));
    const bc_format *format = bc_format_of(whole.format);
    bool has_levels = whole.level_count > 1;
    dds_header made = {
        .magic = {'D', 'D', 'S', ' '},
        .size = STATED_HEADER_BYTES,
        .flags = FLAGS_USUAL | (has_levels ? FLAG_LEVELS : 0),
        .height = (uint32_t)whole.height,
        .width = (uint32_t)whole.width,
        .linear_size = level_bytes(&whole, 0) <= UINT32_MAX ? (uint32_t)level_bytes(&whole, 0) : 0,
        .level_count = whole.level_count,
        .format_size = STATED_FORMAT_BYTES,
        .format_flags = FORMAT_HAS_CODE,
        .caps = CAPS_TEXTURE | (has_levels ? CAPS_COMPLEX | CAPS_LEVELS : 0),
        .dxgi = format->dxgi + whole.is_srgb,
        .alpha_mode = whole.is_premultiplied ? ALPHA_PREMULTIPLIED : 0,
    };
    const char *code = whole.is_premultiplied ? format->premultiplied_code : format->codes[0];
    memcpy(made.code, needs_dx10(&whole) ? "DX10" : code, sizeof made.code);
    describe_shape(&whole, &made);
    *header_bytes = header_bytes_of(&whole);
    memcpy(header, &made, *header_bytes);
    return RN_OK;
}
