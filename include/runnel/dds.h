/* The headers of DDS files that hold BC1 to BC5, in host memory. runnel.h has the rules for every
 * call. None of these blocks or needs a device. */
#ifndef RUNNEL_DDS_H
#define RUNNEL_DDS_H

#include <runnel/bc.h>

#ifdef __cplusplus
extern "C" {
#endif

#define RN_DDS_MAX_HEADER_BYTES 148

typedef enum rn_dds_shape {
    RN_DDS_2D = 0,     /* one image, or an array of them */
    RN_DDS_CUBE = 1,   /* six images for each cube */
    RN_DDS_VOLUME = 2, /* the images are slices, and each level has half as many */
} rn_dds_shape;

typedef struct rn_dds_desc {
    rn_bc_format format;
    size_t width, height;
    uint32_t level_count; /* by default 1; RN_BC_ALL_LEVELS may be written */
    uint32_t image_count; /* by default 1, or 6 for a cube */
    rn_dds_shape shape;
    bool is_srgb;          /* BC1 to BC3 only */
    bool is_premultiplied; /* colours are multiplied by alpha; decoding leaves them so */
    bool has_dx10_header;  /* one is also written where the legacy header cannot say the rest */
    uint64_t reserved[8];
} rn_dds_desc;

/* Where one level of one image lies. */
typedef struct rn_dds_surface {
    size_t width, height;
    size_t offset_bytes, size_bytes; /* from the start of the file */
} rn_dds_surface;

/* Describes a whole file, which may be hostile. On success every surface lies within the file and
 * no count is left at zero; otherwise the status is RN_ERROR_DATA. */
RN_API rn_status rn_dds_parse(const void *file, size_t size_bytes, rn_dds_desc *desc);

RN_API rn_status rn_dds_locate(const rn_dds_desc *desc, uint32_t image, uint32_t level,
                               rn_dds_surface *surface);

/* The file is this header, followed for each image by the blocks from rn_bc_encode(). A volume goes
 * level by level instead. */
RN_API rn_status rn_dds_write_header(const rn_dds_desc *desc,
                                     unsigned char header[RN_DDS_MAX_HEADER_BYTES],
                                     size_t *header_bytes);

#ifdef __cplusplus
}
#endif
#endif
