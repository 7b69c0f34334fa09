/* Compiles and links shaders, on the device's thread. */
#include "backends/gl/gl.h"
#include "base/embedded.h"

#include <stdio.h>
#include <string.h>

enum {
    LOG_BYTES = 1024,
    HEAD_BYTES = 512
};

bool gl_is_linked(GLuint program) {
    GLint state = GL_FALSE;
    gl.glGetProgramiv(program, GL_LINK_STATUS, &state);
    return state == GL_TRUE;
}

/* `head` takes the place of the source's first line, which names the version. */
static GLuint attach(GLuint program, GLenum stage, const char *head, const char *source) {
    const GLuint shader = gl.glCreateShader(stage);
    const char *const parts[] = {head, "#line 2\n", strchr(source, '\n') + 1};
    gl.glShaderSource(shader, COUNT_OF(parts), parts, NULL);
    gl.glCompileShader(shader);
    gl.glAttachShader(program, shader);
    gl.glDeleteShader(shader); /* once the program is */
    return shader;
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

static rn_status link_with(GLuint made, GLuint shader, GLuint *program) {
    gl.glProgramParameteri(made, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    gl.glLinkProgram(made);
    const rn_status status = gl_is_linked(made) ? RN_OK : explain_failure(shader, made);
    if (status == RN_OK)
        *program = made;
    else
        gl.glDeleteProgram(made);
    return status;
}

static bool has_precise(const gl_device *self) {
    return !(self->base.abilities.lacks & COMPILER_LACKS_PRECISE);
}

rn_status gl_link_compute(const gl_device *self, const char *source, const gl_shape *shape,
                          GLuint *program) {
    char head[HEAD_BYTES];
    snprintf(head, sizeof head,
             "#version 310 es\n"
             "#define RN_GROUP_SIZE local_size_x = %u, local_size_y = %u, local_size_z = %u\n"
             "#define RN_DYNAMIC_LOCAL_BYTES %uu\n%s",
             shape->group_size[0], shape->group_size[1], shape->group_size[2],
             (uint32_t)greatest(shape->dynamic_local_bytes, 1),
             has_precise(self) ? "" : "#define precise\n");
    const GLuint made = gl.glCreateProgram();
    return link_with(made, attach(made, GL_COMPUTE_SHADER, head, source), program);
}

/* With `precise`, which needs 3.10, it computes just as the device's compute shaders do. */
rn_status gl_link_fragment(const gl_device *self, const char *source, const char *macros,
                           GLuint *program) {
    char head[HEAD_BYTES];
    snprintf(head, sizeof head, "#version %d es\n#define RN_ROW_TEXELS %uu\n%s",
             has_precise(self) ? 310 : 300, self->row_texels, macros);
    const GLuint made = gl.glCreateProgram();
    attach(made, GL_VERTEX_SHADER, head, embedded_find("backends/gl/corners.glsl")->bytes);
    return link_with(made, attach(made, GL_FRAGMENT_SHADER, head, source), program);
}
