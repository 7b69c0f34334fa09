/* A program draws into a texture of its own, a Runnel kernel mirrors that into one of Runnel's, and
 * the program draws with the result. Exits with 77 if there is no OpenGL ES. */
#include "gl_context.h"

#include <GLES3/gl3.h>
#include <stdio.h>

enum {
    SIDE = 64
};

static const char KERNEL[] =
    "kernel void mirror(read_only image2d_t from, write_only image2d_t to) {\n"
    "    int x = get_global_id(0), y = get_global_id(1);\n"
    "    write_imagef(to, (int2)(get_image_width(to) - 1 - x, y), read_imagef(from, (int2)(x, "
    "y)));\n"
    "}\n";

static const char CORNERS[] =
    "#version 300 es\n"
    "void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }\n";

static const char PIXELS[] =
    "#version 300 es\n"
    "uniform highp sampler2D image;\n"
    "out highp vec4 color;\n"
    "void main() { color = texelFetch(image, ivec2(gl_FragCoord.xy), 0); }\n";

static void attach_shader(GLuint program, GLenum stage, const char *source) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void set_up_drawing(void) {
    const GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, CORNERS);
    attach_shader(program, GL_FRAGMENT_SHADER, PIXELS);
    glLinkProgram(program);
    glUseProgram(program);
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, SIDE, SIDE);
}

static GLuint new_texture(void) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, SIDE, SIDE);
    return texture;
}

static void clear_target(GLuint texture) {
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glClearBufferfv(GL_COLOR, 0, (const GLfloat[]){0, 0, 0, 1});
}

static void draw_red_line(GLuint scene, int column) {
    clear_target(scene);
    glEnable(GL_SCISSOR_TEST);
    glScissor(column, 0, 1, SIDE);
    glClearBufferfv(GL_COLOR, 0, (const GLfloat[]){1, 0, 0, 1});
    glDisable(GL_SCISSOR_TEST);
}

static void show(GLuint screen, GLuint texture) {
    clear_target(screen);
    glBindTexture(GL_TEXTURE_2D, texture); /* only a new binding is sure to see Runnel's changes */
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void expect_red_line(int column) {
    unsigned char pixels[SIDE * SIDE][4] = {{0}};
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    for (int i = 0; i < SIDE * SIDE; i++)
        if (pixels[i][0] != (i % SIDE == column ? 255 : 0))
            errx(EXIT_FAILURE, "pixel %d is wrong", i);
}

int main(void) {
    make_context_current();
    set_up_drawing();
    const GLuint scene = new_texture(), screen = new_texture();
    glFinish();

    const rn_texture_desc desc = {.extent = {SIDE, SIDE}};
    rn_device *device = NULL;
    rn_program *program = NULL;
    rn_kernel *kernel = NULL;
    rn_texture *wrapped = NULL, *mirrored = NULL;
    GLuint mirrored_name = 0;
    check(rn_device_wrap_gl(eglGetCurrentDisplay(), eglGetCurrentContext(), &device));
    check(rn_program_from_text(device, KERNEL, &program));
    check(rn_program_find_kernel(program, "mirror", &kernel));
    check(rn_texture_wrap_gl(device, scene, &desc, &wrapped));
    check(rn_texture_create(device, &desc, &mirrored));
    check(rn_texture_gl_name(mirrored, &mirrored_name));

    for (int frame = 0; frame < 3; frame++) {
        draw_red_line(scene, frame);
        glFinish();
        check(RN_LAUNCH(kernel, RN_GLOBAL(SIDE, SIDE), wrapped, mirrored));
        check(rn_queue_finish(rn_device_queue(device)));
        show(screen, mirrored_name);
        expect_red_line(SIDE - 1 - frame);
    }
    printf("%s mirrored the program's own texture\n", rn_device_describe(device)->model);

    rn_texture_release(wrapped);
    rn_texture_release(mirrored);
    rn_program_release(program);
    rn_device_release(device);
    return EXIT_SUCCESS;
}
