/* libFuzzer's entry for DDS files. What parses must lie within the file, and survive being written
 * and read again. */
#include <assert.h>
#include <runnel/dds.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes);

static void check_surfaces(const rn_dds_desc *desc, size_t size_bytes) {
    for (uint32_t level = 0; level < desc->level_count; level++) {
        rn_dds_surface surface;
        uint32_t image = 0;
        for (; rn_dds_locate(desc, image, level, &surface) == RN_OK; image++) {
            assert(surface.offset_bytes <= size_bytes);
            assert(surface.size_bytes <= size_bytes - surface.offset_bytes);
            assert(surface.size_bytes ==
                   rn_bc_size_bytes(desc->format, surface.width, surface.height, 1));
            assert(surface.size_bytes > 0);
        }
        assert(image > 0);
    }
}

static void check_rewriting(const rn_dds_desc *desc, size_t size_bytes) {
    unsigned char *file = calloc(size_bytes + RN_DDS_MAX_HEADER_BYTES, 1);
    rn_dds_desc again;
    if (!file || rn_dds_write_header(desc, file, &(size_t){0}) != RN_OK ||
        rn_dds_parse(file, size_bytes, &again) != RN_OK)
        abort();
    assert(again.format == desc->format && again.shape == desc->shape);
    assert(again.width == desc->width && again.height == desc->height);
    assert(again.level_count == desc->level_count && again.image_count == desc->image_count);
    assert(again.is_srgb == desc->is_srgb && again.is_premultiplied == desc->is_premultiplied);
    free(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    rn_dds_desc desc;
    rn_status status = rn_dds_parse(bytes, size_bytes, &desc);
    assert(status == RN_OK || status == RN_ERROR_DATA);
    if (status == RN_OK) {
        check_surfaces(&desc, size_bytes);
        check_rewriting(&desc, size_bytes);
    }
    return 0;
}
