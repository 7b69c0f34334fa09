#include "backends/gl/driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_DEVICES = 64
};

gl_driver gl;

static pthread_once_t load_once = PTHREAD_ONCE_INIT;
static char load_failure[256];
static EGLDeviceEXT devices[MAX_DEVICES];
static EGLint device_count;

static void load(void) {
    void *library = dlopen("libEGL.so.1", RTLD_LAZY | RTLD_LOCAL);
    void *symbol = library ? dlsym(library, "eglGetProcAddress") : NULL;
    if (!symbol) {
        snprintf(load_failure, sizeof load_failure, "%s", dlerror());
        return;
    }
    PFNEGLGETPROCADDRESSPROC find = NULL;
    memcpy(&find, &symbol, sizeof find);
    const char *missing = NULL;
#define BIND(name, type) gl.name = (type)find(#name);
#define BIND_NEEDED(name, type) BIND(name, type) missing = gl.name ? missing : #name;
    EGL_FUNCTIONS(BIND_NEEDED)
    GL_FUNCTIONS(BIND_NEEDED)
    GL_OPTIONAL_FUNCTIONS(BIND)
    if (missing)
        snprintf(load_failure, sizeof load_failure, "libEGL.so.1 lacks %s", missing);
    else if (!gl.eglQueryDevicesEXT(MAX_DEVICES, devices, &device_count))
        snprintf(load_failure, sizeof load_failure, "EGL cannot list its devices");
}

bool gl_has_extension(const char *list, const char *name) {
    const size_t length = strlen(name);
    for (const char *at = list ? strstr(list, name) : NULL; at; at = strstr(at + length, name))
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

static bool is_software(EGLDeviceEXT device) {
    return gl_has_extension(gl.eglQueryDeviceStringEXT(device, EGL_EXTENSIONS),
                            "EGL_MESA_device_software");
}

/* A driver gives the latest version that is compatible with 3.0. */
static bool create_context(gl_context *context, EGLContext sharer, bool reports_loss) {
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3,
                                 reports_loss ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT
                                              : EGL_NONE,
                                 EGL_LOSE_CONTEXT_ON_RESET_EXT, EGL_NONE};
    context->handle = gl.eglCreateContext(context->display, EGL_NO_CONFIG_KHR, sharer, attributes);
    return context->handle &&
           gl.eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, context->handle);
}

/* The display is never terminated, because the caller's own contexts may be on it. */
static bool make_current(EGLDeviceEXT device, gl_context *context) {
    EGLDisplay display = gl.eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (!display || !gl.eglInitialize(display, NULL, NULL))
        return false;
    *context = (gl_context){display, .is_software = is_software(device)};
    return create_context(context, EGL_NO_CONTEXT,
                          gl_has_extension(gl.eglQueryString(display, EGL_EXTENSIONS),
                                           "EGL_EXT_create_context_robustness"));
}

static rn_status load_driver(void) {
    pthread_once(&load_once, load);
    return *load_failure
               ? ERROR_SET(RN_ERROR_NO_DEVICE, "OpenGL ES is not available: %s", load_failure)
               : RN_OK;
}

/* Contexts that share must agree on whether they hear of resets. */
rn_status gl_context_join(const gl_context *callers, gl_context *context) {
    TRY(load_driver());
    EGLAttrib device = 0;
    gl.eglQueryDisplayAttribEXT(callers->display, EGL_DEVICE_EXT, &device);
    *context = (gl_context){
        callers->display,
        .is_software =
            device && is_software((EGLDeviceEXT)device)}; // NOLINT(performance-no-int-to-ptr)
    if (create_context(context, callers->handle, false) ||
        (!context->handle && create_context(context, callers->handle, true)))
        return RN_OK;
    return ERROR_SET(RN_ERROR_ARGUMENT,
                     "no OpenGL ES 3.0 context can share with that one (EGL error 0x%x)",
                     (unsigned)gl.eglGetError());
}

rn_status gl_context_open(uint32_t index, gl_context *context, uint32_t *count) {
    *count = 0;
    TRY(load_driver());
    EGLint failure = EGL_SUCCESS;
    for (EGLint i = 0; i < 2 * device_count; i++) {
        if (is_software(devices[i % device_count]) != (i >= device_count))
            continue;
        if (!make_current(devices[i % device_count], context))
            failure = gl.eglGetError();
        else if ((*count)++ == index)
            return RN_OK;
        gl_context_close(context);
    }
    if (failure != EGL_SUCCESS && !*count)
        return ERROR_SET(RN_ERROR_NO_DEVICE,
                         "no EGL device gives an OpenGL ES 3.0 context (EGL error 0x%x)",
                         (unsigned)failure);
    return ERROR_SET(RN_ERROR_NO_DEVICE, "there is no device gl:%u; EGL has %u with OpenGL ES 3.0",
                     index, *count);
}

void gl_context_close(gl_context *context) {
    if (!context->handle)
        return;
    gl.eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    gl.eglDestroyContext(context->display, context->handle);
    gl.eglReleaseThread();
    *context = (gl_context){0};
}
