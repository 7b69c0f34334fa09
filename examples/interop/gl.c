/* Runs a Runnel kernel from a program's own OpenGL ES buffer into one of Runnel's, which the
 * program then reads. Exits with 77 if there is no OpenGL ES. */
#include "gl_context.h"

#include <GLES3/gl3.h>
#include <stdio.h>

enum {
    COUNT = 1024
};

static void write_numbers(GLuint buffer, int first) {
    int values[COUNT];
    for (int i = 0; i < COUNT; i++)
        values[i] = first + i;
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof values, values);
    glFinish();
}

static void expect_squares(GLuint buffer, int first) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    const int *values =
        glMapBufferRange(GL_ARRAY_BUFFER, 0, COUNT * sizeof *values, GL_MAP_READ_BIT);
    for (int i = 0; i < COUNT; i++)
        if (!values || values[i] != (first + i) * (first + i))
            errx(EXIT_FAILURE, "element %d is wrong", i);
    glUnmapBuffer(GL_ARRAY_BUFFER);
}

int main(void) {
    make_context_current();
    GLuint own = 0;
    glGenBuffers(1, &own);
    glBindBuffer(GL_ARRAY_BUFFER, own);
    glBufferData(GL_ARRAY_BUFFER, COUNT * sizeof(int), NULL, GL_DYNAMIC_DRAW);
    glFinish();

    const rn_buffer_desc desc = {RN_I32, .extent = {COUNT}};
    rn_device *device = NULL;
    rn_program *program = NULL;
    rn_kernel *kernel = NULL;
    rn_buffer *wrapped = NULL, *squares = NULL;
    rn_native_buffer native = {own, 0};
    check(rn_device_wrap_gl(eglGetCurrentDisplay(), eglGetCurrentContext(), &device));
    check(rn_program_from_text(device, "kernel void square(int x<>, out int y<>) { y = x * x; }",
                               &program));
    check(rn_program_find_kernel(program, "square", &kernel));
    check(rn_buffer_wrap(device, native, &desc, &wrapped));
    check(rn_buffer_create(device, &desc, &squares));
    check(rn_buffer_native(squares, &native));

    for (int frame = 0; frame < 3; frame++) {
        write_numbers(own, frame);
        check(RN_RUN(kernel, wrapped, squares));
        check(rn_queue_finish(rn_device_queue(device)));
        expect_squares((GLuint)native.handle, frame);
    }
    printf("%s squared %d numbers from the program's own buffer\n",
           rn_device_describe(device)->model, COUNT);

    rn_buffer_release(wrapped);
    rn_buffer_release(squares);
    rn_program_release(program);
    rn_device_release(device);
    return glIsBuffer(own) ? EXIT_SUCCESS : EXIT_FAILURE;
}
