/* Builds and loads programs. A shader's group size and local memory are fixed when it is compiled,
 * so a binary keeps its source too, for launches of another shape than its variant's, and
 * for a fragment shader's later passes. */
#include "backends/gl/gl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_OTHER_SHAPES = 16
};

/* The terminated source and then the driver's binary, if it gives any, follow this. */
typedef struct binary_header {
    uint32_t source_bytes;
    GLenum format;
    gl_shape shape;
    uint32_t pass_count, input_count; /* of a fragment shader; else zero */
} binary_header;

typedef struct shaped_program {
    gl_shape shape;
    GLuint program;
} shaped_program;

typedef struct gl_code {
    backend_code base;
    binary_header header;
    char *source;
    GLuint planned;
    uint32_t other_count, oldest;
    shaped_program others[];
} gl_code;

typedef struct build_job {
    gl_job job;
    const compiler_output *source;
    backend_binary *binary;
} build_job;

typedef struct code_job {
    gl_job job;
    gl_code *code;
    const unsigned char *bytes;
    size_t size_bytes;
} code_job;

/* Linking and loading a binary both put every sampler on unit 0. */
static void number_inputs(const binary_header *header, GLuint program) {
    if (!header->input_count)
        return;
    GLint units[KERNEL_MAX_BUFFERS];
    for (GLint i = 0; i < KERNEL_MAX_BUFFERS; i++)
        units[i] = i;
    gl.glUseProgram(program);
    gl.glUniform1iv(gl.glGetUniformLocation(program, "rn_inputs"), (GLsizei)header->input_count,
                    units);
}

static rn_status link_shape(const gl_device *self, const binary_header *header, const char *source,
                            const gl_shape *shape, GLuint *program) {
    if (!header->pass_count)
        return gl_link_compute(self, source, shape, program);
    char macros[32];
    snprintf(macros, sizeof macros, "#define RN_PASS %uu\n", shape->pass);
    TRY(gl_link_fragment(self, source, macros, program));
    number_inputs(header, *program);
    return RN_OK;
}

static rn_status build(gl_device *self, gl_job *job) {
    const build_job *own = (build_job *)job;
    const compiler_plan *plan = &own->source->plan;
    binary_header header = {.source_bytes = (uint32_t)own->source->length + 1,
                            .shape.dynamic_local_bytes = plan->dynamic_local_bytes,
                            .pass_count = plan->fragments.pass_count};
    header.input_count = header.pass_count ? plan->block.buffer_count : 0;
    memcpy(header.shape.group_size, plan->group_size, sizeof plan->group_size);
    GLuint program = 0;
    GLint program_bytes = 0;
    if (self->has_binaries) {
        TRY(link_shape(self, &header, own->source->text, &header.shape, &program));
        gl.glGetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &program_bytes);
    }
    const size_t start = sizeof header + header.source_bytes;
    unsigned char *bytes = malloc(start + (size_t)program_bytes);
    if (bytes) {
        if (program_bytes)
            gl.glGetProgramBinary(program, program_bytes, &program_bytes, &header.format,
                                  bytes + start);
        memcpy(bytes, &header, sizeof header);
        memcpy(bytes + sizeof header, own->source->text, header.source_bytes);
        *own->binary = (backend_binary){bytes, start + (size_t)program_bytes};
    }
    gl.glDeleteProgram(program);
    return bytes ? RN_OK : OUT_OF_HOST_MEMORY();
}

rn_status gl_build(backend_device *device, const compiler_output *source, backend_choices choices,
                   backend_binary *binary) {
    (void)choices;
    return gl_run(device, &(build_job){{build, .action = "build a kernel"}, source, binary}.job);
}

/* A driver may refuse any binary, even one that it has just given. */
static rn_status load_planned(const gl_device *self, const code_job *job) {
    gl_code *code = job->code;
    if (job->size_bytes) {
        code->planned = gl.glCreateProgram();
        gl.glProgramBinary(code->planned, code->header.format, job->bytes,
                           (GLsizei)job->size_bytes);
        if (gl_is_linked(code->planned)) {
            number_inputs(&code->header, code->planned);
            return RN_OK;
        }
        gl.glDeleteProgram(code->planned);
        code->planned = 0;
    }
    return link_shape(self, &code->header, code->source, &code->header.shape, &code->planned);
}

static rn_status load(gl_device *self, gl_job *job) {
    const code_job *own = (code_job *)job;
    TRY(load_planned(self, own));
    for (uint32_t pass = 1; pass < own->code->header.pass_count; pass++)
        TRY(gl_use_code(self, &own->code->base, &(gl_shape){.pass = pass}));
    return RN_OK;
}

rn_status gl_load(backend_device *device, const backend_binary *binary, const char *entry,
                  backend_code **code) {
    (void)entry;
    binary_header header;
    memcpy(&header, binary->bytes, sizeof header);
    const uint32_t other_count = header.pass_count ? header.pass_count : MAX_OTHER_SHAPES;
    gl_code *self =
        calloc(1, sizeof *self + other_count * sizeof *self->others + header.source_bytes);
    if (!self)
        return OUT_OF_HOST_MEMORY();
    self->header = header;
    self->other_count = other_count;
    self->source =
        memcpy(self->others + other_count, binary->bytes + sizeof header, header.source_bytes);
    self->base.max_group_items = device->info.max_group_items;
    const size_t start = sizeof header + header.source_bytes;
    code_job job = {{load, .action = "load a compiled kernel"},
                    self,
                    binary->bytes + start,
                    binary->size_bytes - start};
    const rn_status status = gl_run(device, &job.job);
    if (status == RN_OK)
        *code = &self->base;
    else
        gl_unload(device, &self->base);
    return status;
}

static rn_status unload(gl_device *self, gl_job *job) {
    (void)self;
    const gl_code *code = ((code_job *)job)->code;
    gl.glDeleteProgram(code->planned);
    for (uint32_t i = 0; i < code->other_count; i++)
        gl.glDeleteProgram(code->others[i].program);
    return RN_OK;
}

void gl_unload(backend_device *device, backend_code *code) {
    gl_run(device,
           &(code_job){{unload, .action = "delete a program"}, .code = (gl_code *)code}.job);
    free(code);
}

static GLuint find_program(const gl_code *code, const gl_shape *shape) {
    if (memcmp(shape, &code->header.shape, sizeof *shape) == 0)
        return code->planned;
    for (uint32_t i = 0; i < code->other_count; i++)
        if (memcmp(shape, &code->others[i].shape, sizeof *shape) == 0)
            return code->others[i].program;
    return 0;
}

rn_status gl_use_code(const gl_device *self, backend_code *code, const gl_shape *shape) {
    gl_code *own = (gl_code *)code;
    GLuint program = find_program(own, shape);
    if (!program) {
        TRY(link_shape(self, &own->header, own->source, shape, &program));
        gl.glDeleteProgram(own->others[own->oldest].program);
        own->others[own->oldest] = (shaped_program){*shape, program};
        own->oldest = (own->oldest + 1) % own->other_count;
    }
    gl.glUseProgram(program);
    return RN_OK;
}
