/* What the OpenGL ES examples start with. */
#ifndef EXAMPLES_INTEROP_GL_CONTEXT_H
#define EXAMPLES_INTEROP_GL_CONTEXT_H

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <err.h>
#include <runnel/runnel.h>
#include <stdlib.h>

enum {
    EXIT_SKIPPED = 77
};

static void check(rn_status status) {
    if (status != RN_OK)
        errx(EXIT_FAILURE, "%s", rn_error_message());
}

/* A program with a window has a context already. */
static void make_context_current(void) {
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    const PFNEGLQUERYDEVICESEXTPROC list =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    if (list)
        list(sizeof devices / sizeof *devices, devices, &count);
    for (EGLint i = 0; i < count; i++) {
        EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
        const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
        EGLContext context =
            eglInitialize(display, NULL, NULL)
                ? eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version)
                : NULL;
        if (context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
            return;
    }
    errx(EXIT_SKIPPED, "there is no OpenGL ES device");
}

#endif
