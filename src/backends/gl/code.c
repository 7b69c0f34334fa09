/* Builds and loads programs. A shader's group size and local memory are fixed when it is compiled,
 * so a binary keeps its source too, for launches of another shape than its variant's. */
#include "backends/gl/gl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_OTHER_SHAPES = 16,
    LOG_BYTES = 1024
};

/* The terminated source and then the driver's binary, if it gives any, follow this. */
typedef struct binary_header {
    uint32_t source_bytes;
    GLenum format;
    gl_shape shape;
} binary_header;

typedef struct shaped_program {
    gl_shape shape;
    GLuint program;
} shaped_program;

typedef struct gl_code {
    backend_code base;
    shaped_program planned;
    shaped_program others[MAX_OTHER_SHAPES];
    uint32_t oldest; /* of the others */
    char source[];
} gl_code;

typedef struct build_job {
    gl_job job;
    const compiler_output *source;
    backend_binary *binary;
} build_job;

typedef struct code_job {
    gl_job job;
    gl_code *code;
    GLenum format;
    const unsigned char *bytes;
    size_t size_bytes;
} code_job;

static bool is_linked(GLuint program) {
    GLint state = GL_FALSE;
    gl.glGetProgramiv(program, GL_LINK_STATUS, &state);
    return state == GL_TRUE;
}

/* Macros that override the source's own go after its first line, which names the version. */
static void set_source(const gl_device *self, GLuint shader, const char *source,
                       const gl_shape *shape) {
    char macros[256];
    snprintf(macros, sizeof macros,
             "#define RN_GROUP_SIZE local_size_x = %u, local_size_y = %u, local_size_z = %u\n"
             "#define RN_DYNAMIC_LOCAL_BYTES %uu\n%s#line 2\n",
             shape->group_size[0], shape->group_size[1], shape->group_size[2],
             (uint32_t)greatest(shape->dynamic_local_bytes, 1),
             self->base.abilities.lacks & COMPILER_LACKS_PRECISE ? "#define precise\n" : "");
    const size_t first_bytes = strcspn(source, "\n") + 1;
    const char *const parts[] = {source, macros, source + first_bytes};
    const GLint lengths[] = {(GLint)first_bytes, -1, -1};
    gl.glShaderSource(shader, COUNT_OF(parts), parts, lengths);
}

/* Generated source is valid, so what the driver refuses is past a limit of its own. */
static rn_status explain_failure(GLuint shader, GLuint program) {
    char log[LOG_BYTES] = "";
    GLint is_compiled = GL_FALSE;
    gl.glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    if (is_compiled)
        gl.glGetProgramInfoLog(program, sizeof log, NULL, log);
    else
        gl.glGetShaderInfoLog(shader, sizeof log, NULL, log);
    return ERROR_SET(is_compiled ? RN_ERROR_UNSUPPORTED : RN_ERROR_DEVICE,
                     "the OpenGL driver cannot %s the kernel's shader: %s",
                     is_compiled ? "link" : "compile", log);
}

rn_status gl_link(const gl_device *self, const char *source, const gl_shape *shape,
                  GLuint *program) {
    const GLuint shader = gl.glCreateShader(GL_COMPUTE_SHADER), made = gl.glCreateProgram();
    set_source(self, shader, source, shape);
    gl.glCompileShader(shader);
    gl.glAttachShader(made, shader);
    gl.glProgramParameteri(made, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    gl.glLinkProgram(made);
    const rn_status status = is_linked(made) ? RN_OK : explain_failure(shader, made);
    gl.glDeleteShader(shader);
    if (status == RN_OK)
        *program = made;
    else
        gl.glDeleteProgram(made);
    return status;
}

static rn_status build(gl_device *self, gl_job *job) {
    const build_job *own = (build_job *)job;
    const compiler_plan *plan = &own->source->plan;
    binary_header header = {.source_bytes = (uint32_t)own->source->length + 1,
                            .shape.dynamic_local_bytes = plan->dynamic_local_bytes};
    memcpy(header.shape.group_size, plan->group_size, sizeof plan->group_size);
    GLuint program = 0;
    GLint program_bytes = 0;
    if (self->has_binaries) {
        TRY(gl_link(self, own->source->text, &header.shape, &program));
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
    return gl_run(device, &(build_job){{build, "build a kernel"}, source, binary}.job);
}

/* A driver may refuse any binary, even one that it has just given. */
static rn_status load(gl_device *self, gl_job *job) {
    const code_job *own = (code_job *)job;
    if (own->size_bytes) {
        own->code->planned.program = gl.glCreateProgram();
        gl.glProgramBinary(own->code->planned.program, own->format, own->bytes,
                           (GLsizei)own->size_bytes);
        if (is_linked(own->code->planned.program))
            return RN_OK;
        gl.glDeleteProgram(own->code->planned.program);
        own->code->planned.program = 0;
    }
    return gl_link(self, own->code->source, &own->code->planned.shape, &own->code->planned.program);
}

rn_status gl_load(backend_device *device, const backend_binary *binary, const char *entry,
                  backend_code **code) {
    (void)entry;
    binary_header header;
    memcpy(&header, binary->bytes, sizeof header);
    gl_code *self = calloc(1, sizeof *self + header.source_bytes);
    if (!self)
        return OUT_OF_HOST_MEMORY();
    memcpy(self->source, binary->bytes + sizeof header, header.source_bytes);
    self->planned.shape = header.shape;
    self->base.max_group_items = device->info.max_group_items;
    const size_t start = sizeof header + header.source_bytes;
    code_job job = {{load, "load a compiled kernel"},
                    self,
                    header.format,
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
    gl.glDeleteProgram(code->planned.program);
    for (int i = 0; i < MAX_OTHER_SHAPES; i++)
        gl.glDeleteProgram(code->others[i].program);
    return RN_OK;
}

void gl_unload(backend_device *device, backend_code *code) {
    gl_run(device, &(code_job){{unload, "delete a program"}, .code = (gl_code *)code}.job);
    free(code);
}

static GLuint find_program(const gl_code *code, const gl_shape *shape) {
    if (memcmp(shape, &code->planned.shape, sizeof *shape) == 0)
        return code->planned.program;
    for (int i = 0; i < MAX_OTHER_SHAPES; i++)
        if (memcmp(shape, &code->others[i].shape, sizeof *shape) == 0)
            return code->others[i].program;
    return 0;
}

rn_status gl_use_code(const gl_device *self, backend_code *code, const gl_shape *shape) {
    gl_code *own = (gl_code *)code;
    GLuint program = find_program(own, shape);
    if (!program) {
        TRY(gl_link(self, own->source, shape, &program));
        gl.glDeleteProgram(own->others[own->oldest].program);
        own->others[own->oldest] = (shaped_program){*shape, program};
        own->oldest = (own->oldest + 1) % MAX_OTHER_SHAPES;
    }
    gl.glUseProgram(program);
    return RN_OK;
}
