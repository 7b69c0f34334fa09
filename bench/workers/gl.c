/* The engine that runs the case `launch`, and no other, on bare OpenGL ES. A launch is a dispatch
 * with everything bound beforehand, and glFinish(). */
#include "../paths.h"
#include "engine.h"
#include "stopwatch.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl31.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_DEVICES = 32
};

static GLsizeiptr buffer_bytes;

static bool make_current(EGLDeviceEXT device) {
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 1, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (!eglInitialize(display, NULL, NULL))
        return false;
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    return context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

void engine_open(const char *name, const char *model) {
    (void)name;
    PFNEGLQUERYDEVICESEXTPROC query_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (query_devices)
        query_devices(MAX_DEVICES, devices, &count);
    for (EGLint i = 0; i < count; i++)
        if (make_current(devices[i]) && strstr(model, (const char *)glGetString(GL_RENDERER)))
            return;
    errx(EXIT_FAILURE, "EGL has no %s", model);
}

void engine_load(const bench_plan *plan, unsigned char *initial) {
    small_file source;
    read_kernel_file(&source, "launch", "comp");
    glUseProgram(glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &(const char *){source.text}));
    GLuint buffer = 0;
    buffer_bytes = (GLsizeiptr)plan->args[0].size_bytes;
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    glBufferData(GL_SHADER_STORAGE_BUFFER, buffer_bytes, initial, GL_DYNAMIC_COPY);
}

/* The one case's objects last as long as the process. */
void engine_unload(void) {
}

double engine_launch(const size_t local_size[2], bool is_timed) {
    (void)local_size, (void)is_timed;
    double start = now_seconds();
    glDispatchCompute(1, 1, 1);
    glFinish();
    return now_seconds() - start;
}

/* Mapping could move the buffer to host memory, so a copy is mapped. */
void engine_read(size_t arg_index, unsigned char *to) {
    (void)arg_index;
    GLuint copy = 0;
    glGenBuffers(1, &copy);
    glBindBuffer(GL_COPY_WRITE_BUFFER, copy);
    glBufferData(GL_COPY_WRITE_BUFFER, buffer_bytes, NULL, GL_STREAM_READ);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glCopyBufferSubData(GL_SHADER_STORAGE_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, buffer_bytes);
    const void *mapped = glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, buffer_bytes, GL_MAP_READ_BIT);
    GLenum error = glGetError();
    if (!mapped || error != GL_NO_ERROR)
        errx(EXIT_FAILURE, "OpenGL error %#x", error);
    memcpy(to, mapped, (size_t)buffer_bytes);
    glDeleteBuffers(1, &copy);
}
