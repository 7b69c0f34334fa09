/* Devices: finding, opening and describing them. runnel.h has the rules for every call. */
#ifndef RUNNEL_DEVICE_H
#define RUNNEL_DEVICE_H

#include <runnel/status.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rn_device rn_device;

typedef struct rn_device_name {
    char text[32]; /* "cpu", "cuda:0" */
} rn_device_name;

typedef enum rn_device_kind {
    RN_DEVICE_CPU = 0, /* also a GPU API's software driver */
    RN_DEVICE_GPU = 1,
} rn_device_kind;

/* Bits of rn_device_info.features. */
typedef enum rn_feature {
    RN_FEATURE_DOUBLE = 1 << 0,
    RN_FEATURE_HALF = 1 << 1,
    RN_FEATURE_ATOMICS_64 = 1 << 2,
    RN_FEATURE_SUBGROUPS = 1 << 3,
    RN_FEATURE_TEXTURES = 1 << 4,
    RN_FEATURE_PRINTF = 1 << 5,
    RN_FEATURE_ADDRESSES = 1 << 6,   /* rn_buffer_address() */
    RN_FEATURE_WRAP_HOST = 1 << 7,   /* rn_buffer_desc.host_memory */
    RN_FEATURE_HOST_MEMORY = 1 << 8, /* buffers are host memory: mapping and wrapping are free */
    /* Floats keep subnormals, and their division and sqrt are correctly rounded. */
    RN_FEATURE_IEEE_FLOATS = 1 << 9,
    /* Without this, as on OpenGL ES 3.0, only stream kernels that do not scatter can run. */
    RN_FEATURE_COMPUTE = 1 << 10,
    RN_FEATURE_FRAGMENT = 1 << 11, /* RN_MODE_FRAGMENT */
    /* The linear filter of 2D UNORM8 textures may be the hardware's, whose weights have 8 bits. */
    RN_FEATURE_FILTER_HARDWARE = 1 << 12,
} rn_feature;

typedef struct rn_device_info {
    const char *name;    /* as rn_device_list() gives it */
    const char *backend; /* "cpu", "cuda" */
    const char *model;   /* "NVIDIA H100 80GB HBM3" */
    const char *vendor;
    const char *target; /* what kernels are compiled for: "avx2", "sm_90" */
    rn_device_kind kind;
    uint32_t features;
    uint32_t compute_units;  /* threads on a CPU, multiprocessors on a GPU */
    uint32_t clock_mhz;      /* 0 if unknown */
    uint32_t vector_bytes;   /* the widest register or access */
    uint32_t subgroup_items; /* 0 without RN_FEATURE_SUBGROUPS */
    uint32_t max_group_items;
    uint32_t max_local_size[3];
    uint32_t max_argument_bytes;
    uint32_t buffer_align_bytes; /* of every buffer that is neither a view nor wrapped */
    uint32_t cache_line_bytes;
    uint32_t max_texture_extent; /* 1D and 2D */
    uint32_t max_texture_extent_3d;
    uint32_t max_texture_layers;
    uint64_t max_texture_buffer_texels;
    uint64_t max_local_bytes;
    uint64_t max_buffer_bytes;
    uint64_t memory_bytes;
    uint64_t cache_bytes;  /* the last level; 0 if unknown */
    uint64_t printf_bytes; /* room for the printf calls of one launch */
} rn_device_info;

/* "MAJOR.MINOR.PATCH", owned by the library. Does not block. */
RN_API const char *rn_version(void);

/* Returns how many devices there are, and writes the first `capacity` names; the last of all is
 * `cpu`. Blocks while it loads every driver. */
RN_API size_t rn_device_list(rn_device_name *names, size_t capacity);

/* How many devices one back end, such as "cuda", has. Blocks while it loads that driver alone. */
RN_API size_t rn_device_count(const char *backend_name);

/* Opens a back end's name, such as `cpu` or `cuda`, with an optional `:N`, and loads that driver
 * alone. With a null or empty name RUNNEL_DEVICE decides, else the best GPU, else `cpu`. Each call
 * makes a separate device, whose objects do not mix with another's. The caller releases it. Blocks.
 */
RN_API rn_status rn_device_open(const char *name, rn_device **device);

typedef struct rn_device_desc {
    const char *name; /* as for rn_device_open() */
    /* Whatever the name, kernels run slowly on the CPU, and a launch fails with RN_ERROR_CHECK at
     * an access out of bounds, a race, a read of unset local memory or a divergent barrier. */
    bool checks;
    /* Else, whatever the name: kernels run on the CPU, built for gdb to step through their source.
     */
    bool debugs;
    uint64_t reserved[6];
} rn_device_desc;

/* rn_device_open() with options. */
RN_API rn_status rn_device_create(const rn_device_desc *desc, rn_device **device);

/* May block until the device's work is done. */
RN_API void rn_device_release(rn_device *device);

/* Null for null. Does not block. */
RN_API const rn_device_info *rn_device_describe(const rn_device *device);

#ifdef __cplusplus
}
#endif
#endif
