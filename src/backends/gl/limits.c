/* Asks and probes a context for what its device can do. */
#include "backends/gl/gl.h"
#include "base/embedded.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    BEST_GROUP_ITEMS = 256,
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
    TRY(gl_link(self, embedded_find("backends/gl/probe.glsl")->bytes, &(gl_shape){{1, 1, 1}, 0},
                &program));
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
    self->base.abilities.lacks |= (is_ieee ? 0U : COMPILER_LACKS_IEEE_FLOATS) |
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

rn_status gl_describe(gl_device *self) {
    snprintf(self->model, sizeof self->model, "%s", string(GL_RENDERER));
    snprintf(self->vendor, sizeof self->vendor, "%s", string(GL_VENDOR));
    /* Mesa may also put a software renderer behind a device that has no 3D engine. */
    self->context.is_software |= strstr(self->model, "llvmpipe") || strstr(self->model, "softpipe");
    self->has_timer = !self->context.is_software && gl.glQueryCounterEXT &&
                      gl_has_extension(string(GL_EXTENSIONS), "GL_EXT_disjoint_timer_query");
    self->has_binaries = limit(GL_NUM_PROGRAM_BINARY_FORMATS) > 0;
    self->base.target = COMPILER_GLSL_ES;
    self->base.abilities =
        (compiler_abilities){.lacks = COMPILER_ES_LACKS,
                             .buffer_count = (uint32_t)least(
                                 limit(GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS), KERNEL_MAX_BUFFERS)};
    if (!gl_has_extension(string(GL_EXTENSIONS), "GL_EXT_gpu_shader5"))
        self->base.abilities.lacks |= COMPILER_LACKS_PRECISE;
    self->base.compiler =
        (file_identity){hash_of(GL_VENDOR), hash_of(GL_RENDERER), hash_of(GL_VERSION), 0};

    const uint64_t buffer_bytes =
        least(limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE), COMPILER_SMALL_BYTES);
    rn_device_info *info = &self->base.info;
    *info = (rn_device_info){
        .model = self->model,
        .vendor = self->vendor,
        .target = "glsl-es",
        .kind = self->context.is_software ? RN_DEVICE_CPU : RN_DEVICE_GPU,
        .compute_units = 1, /* OpenGL does not tell */
        .vector_bytes = 16,
        .max_group_items =
            (uint32_t)least(limit(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS), COMPILER_MAX_GROUP_ITEMS),
        .buffer_align_bytes = 256,
        .cache_line_bytes = 64,
        .max_local_bytes = limit(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE),
        .max_buffer_bytes = buffer_bytes,
        .memory_bytes = memory_bytes(self, buffer_bytes),
    };
    for (GLuint axis = 0; axis < 3; axis++) {
        info->max_local_size[axis] = (uint32_t)least(
            limit_on_axis(GL_MAX_COMPUTE_WORK_GROUP_SIZE, axis), info->max_group_items);
    }
    self->base.best_group_items = (uint32_t)least(BEST_GROUP_ITEMS, info->max_local_size[0]);
    return probe(self);
}
