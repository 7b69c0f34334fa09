/* The OpenGL ES context of a program that calls Runnel. */
#include "gl/fixture.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>

static EGLDisplay display;
static EGLContext context;

int fixture_make_context(void **state) {
    (void)state;
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    ((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(COUNT_OF(devices), devices,
                                                                         &count);
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    for (EGLint i = 0; i < count && !context; i++) {
        display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
        if (eglInitialize(display, NULL, NULL))
            context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    }
    return !context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

int fixture_destroy_context(void **state) {
    (void)state;
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    const bool is_destroyed = eglDestroyContext(display, context);
    context = NULL;
    return !is_destroyed;
}
