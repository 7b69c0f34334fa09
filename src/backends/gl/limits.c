/* Asks and probes a context for what its device can do. */
#include "backends/gl/gl.h"
#include "base/embedded.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    BEST_GROUP_ITEMS = 256,
    MIN_ROW_TEXELS = 1024,
    MAX_SOFTWARE_BUFFER_BYTES = 1 << 30,
    PROBED_TRIPS = 70000,
};

static uint64_t limit(GLenum name) {
    GLint64 value = 0;
    gl.glGetInteger64v(name, &value);
    return (uint64_t)value;
}

static uint32_t limit_on_axis(GLenum name, GLuint axis) {
    GLint value = 0;
    gl.glGetIntegeri_v(name, axis, &value);
    return (uint32_t)value;
}

static const char *string(GLenum name) {
    const char *value = (const char *)gl.glGetString(name);
    return value ? value : "";
}

static rn_status probe(gl_device *self) {
    const struct {
        uint32_t trips;
        float a, subnormal, b, c;
    } operands = {PROBED_TRIPS, 1 + 0x1p-13F, 0x1p-130F, 1 - 0x1p-13F, -1};
    GLuint program = 0;
    TRY(gl_link_compute(self, embedded_find("backends/gl/probe.glsl")->bytes,
                        &(gl_shape){.group_size = {1, 1, 1}}, &program));
    const GLuint buffer = gl_new_buffer(sizeof operands, &operands, GL_STREAM_READ);
    gl.glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    gl.glUseProgram(program);
    gl.glDispatchCompute(1, 1, 1);
    gl.glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    uint32_t results[3] = {0};
    gl_read_words(buffer, results, COUNT_OF(results));
    gl.glDeleteBuffers(1, &buffer);
    gl.glDeleteProgram(program);
    /* No GPU promises to round a quotient correctly. */
    const bool is_ieee = results[2] && self->context.is_software;
    self->base.abilities.lacks |=
        (is_ieee ? COMPILER_LACKS_FRAGMENT_SUBNORMALS : COMPILER_LACKS_IEEE_FLOATS) |
        (results[0] == PROBED_TRIPS ? 0U : COMPILER_LACKS_LONG_LOOPS) |
        (results[1] ? 0U : COMPILER_LACKS_FMA);
    return RN_OK;
}

static uint64_t memory_bytes(const gl_device *self, uint64_t max_buffer_bytes) {
    if (self->context.is_software)
        return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    return max_buffer_bytes; /* all that OpenGL ES tells */
}

static uint64_t hash_of(GLenum name) {
    return XXH3_64bits(string(name), strlen(string(name)));
}

static rn_status describe_compute(gl_device *self) {
    rn_device_info *info = &self->base.info;
    self->base.abilities.buffer_count =
        (uint32_t)least(limit(GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS), KERNEL_MAX_BUFFERS);
    if (!gl_has_extension(string(GL_EXTENSIONS), "GL_EXT_gpu_shader5"))
        self->base.abilities.lacks |= COMPILER_LACKS_PRECISE | COMPILER_LACKS_FRAGMENT_STORAGE;
    if (!limit(GL_MAX_FRAGMENT_SHADER_STORAGE_BLOCKS))
        self->base.abilities.lacks |= COMPILER_LACKS_FRAGMENT_STORAGE;
    /* Borders need 3.2. llvmpipe's filter is too rough, and differs between kinds of shader. */
    if (!(self->base.abilities.lacks & COMPILER_LACKS_PRECISE) && limit(GL_MINOR_VERSION) >= 2 &&
        !self->context.is_software)
        self->base.abilities.extras |= DEVICE_FILTERS_TEXTURES;
    info->max_buffer_bytes = least(info->max_buffer_bytes, limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE));
    info->max_local_bytes = limit(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE);
    info->max_group_items =
        (uint32_t)least(limit(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS), COMPILER_MAX_GROUP_ITEMS);
    for (GLuint axis = 0; axis < 3; axis++) {
        info->max_local_size[axis] = (uint32_t)least(
            limit_on_axis(GL_MAX_COMPUTE_WORK_GROUP_SIZE, axis), info->max_group_items);
    }
    self->base.best_group_items = (uint32_t)least(BEST_GROUP_ITEMS, info->max_local_size[0]);
    return probe(self);
}

/* OpenGL ES 3.0 has neither `precise` nor fma(), and nothing to probe with but a draw. */
static void describe_without_compute(gl_device *self) {
    self->base.abilities.lacks |=
        COMPILER_LACKS_COMPUTE | COMPILER_LACKS_FRAGMENT_STORAGE | COMPILER_LACKS_PRECISE |
        COMPILER_LACKS_FMA | COMPILER_LACKS_SUBNORMALS |
        (self->context.is_software ? COMPILER_LACKS_LONG_LOOPS : COMPILER_LACKS_IEEE_FLOATS);
    self->base.info.max_group_items = self->base.best_group_items = 1;
}

/* A power of two that a texture and a viewport can both have on either axis. */
static uint32_t max_texture_extent(void) {
    GLint viewport[2] = {0};
    gl.glGetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport);
    const uint64_t extent =
        least(limit(GL_MAX_TEXTURE_SIZE), least((uint64_t)viewport[0], (uint64_t)viewport[1]));
    return 1U << (63 - __builtin_clzll(greatest(extent, MIN_ROW_TEXELS)));
}

rn_status gl_describe(gl_device *self) {
    snprintf(self->model, sizeof self->model, "%s", string(GL_RENDERER));
    snprintf(self->vendor, sizeof self->vendor, "%s", string(GL_VENDOR));
    /* Mesa may also put a software renderer behind a device that has no 3D engine. */
    self->context.is_software |= strstr(self->model, "llvmpipe") || strstr(self->model, "softpipe");
    self->has_timer = !self->context.is_software && gl.glQueryCounterEXT &&
                      gl_has_extension(string(GL_EXTENSIONS), "GL_EXT_disjoint_timer_query");
    self->has_binaries = limit(GL_NUM_PROGRAM_BINARY_FORMATS) > 0;
    self->base.target = COMPILER_GLSL_ES;
    self->base.abilities = (compiler_abilities){
        .lacks = COMPILER_ES_LACKS,
        .target_count = (uint16_t)least(limit(GL_MAX_DRAW_BUFFERS), FRAGMENT_MAX_TARGETS),
        .texture_count = (uint16_t)least(limit(GL_MAX_TEXTURE_IMAGE_UNITS), GL_FIRST_FILTER_UNIT)};
    self->base.compiler =
        (file_identity){hash_of(GL_VENDOR), hash_of(GL_RENDERER), hash_of(GL_VERSION), 0};

    self->max_texture_extent = max_texture_extent();
    const uint64_t extent = self->max_texture_extent, column_bytes = extent * FRAGMENT_TEXEL_BYTES;
    rn_device_info *info = &self->base.info;
    *info = (rn_device_info){
        .model = self->model,
        .vendor = self->vendor,
        .target = "glsl-es",
        .kind = self->context.is_software ? RN_DEVICE_CPU : RN_DEVICE_GPU,
        .features = RN_FEATURE_FRAGMENT,
        .compute_units = 1, /* OpenGL does not tell */
        .vector_bytes = 16,
        .buffer_align_bytes = 256,
        .cache_line_bytes = 64,
        .max_buffer_bytes =
            least(extent * column_bytes,
                  self->context.is_software ? MAX_SOFTWARE_BUFFER_BYTES : COMPILER_SMALL_BYTES),
    };
    if (limit(GL_MAJOR_VERSION) > 3 || limit(GL_MINOR_VERSION) > 0)
        TRY(describe_compute(self));
    else
        describe_without_compute(self);
    info->memory_bytes = memory_bytes(self, info->max_buffer_bytes);
    /* Short rows suit small streams, since a rasteriser works on several rows at once. */
    for (self->row_texels = MIN_ROW_TEXELS;
         self->row_texels * column_bytes < info->max_buffer_bytes;)
        self->row_texels *= 2;
    return RN_OK;
}
