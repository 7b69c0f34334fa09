/* EGL and OpenGL ES, loaded at run time, and the devices that they offer. */
#ifndef RUNNEL_BACKENDS_GL_DRIVER_H
#define RUNNEL_BACKENDS_GL_DRIVER_H

#include "backends/backend.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl32.h>

#include <GLES2/gl2ext.h> /* needs the types above */

/* X(name, the type of its pointer) */
#define EGL_FUNCTIONS(X)                                                                           \
    X(eglCreateContext, PFNEGLCREATECONTEXTPROC)                                                   \
    X(eglDestroyContext, PFNEGLDESTROYCONTEXTPROC)                                                 \
    X(eglGetError, PFNEGLGETERRORPROC)                                                             \
    X(eglGetPlatformDisplayEXT, PFNEGLGETPLATFORMDISPLAYEXTPROC)                                   \
    X(eglInitialize, PFNEGLINITIALIZEPROC)                                                         \
    X(eglMakeCurrent, PFNEGLMAKECURRENTPROC)                                                       \
    X(eglQueryDeviceStringEXT, PFNEGLQUERYDEVICESTRINGEXTPROC)                                     \
    X(eglQueryDevicesEXT, PFNEGLQUERYDEVICESEXTPROC)                                               \
    X(eglQueryDisplayAttribEXT, PFNEGLQUERYDISPLAYATTRIBEXTPROC)                                   \
    X(eglQueryString, PFNEGLQUERYSTRINGPROC)                                                       \
    X(eglReleaseThread, PFNEGLRELEASETHREADPROC)

#define GL_FUNCTIONS(X)                                                                            \
    X(glActiveTexture, PFNGLACTIVETEXTUREPROC)                                                     \
    X(glAttachShader, PFNGLATTACHSHADERPROC)                                                       \
    X(glBindBuffer, PFNGLBINDBUFFERPROC)                                                           \
    X(glBindBufferBase, PFNGLBINDBUFFERBASEPROC)                                                   \
    X(glBindFramebuffer, PFNGLBINDFRAMEBUFFERPROC)                                                 \
    X(glBindSampler, PFNGLBINDSAMPLERPROC)                                                         \
    X(glBindTexture, PFNGLBINDTEXTUREPROC)                                                         \
    X(glBufferData, PFNGLBUFFERDATAPROC)                                                           \
    X(glBufferSubData, PFNGLBUFFERSUBDATAPROC)                                                     \
    X(glClientWaitSync, PFNGLCLIENTWAITSYNCPROC)                                                   \
    X(glCompileShader, PFNGLCOMPILESHADERPROC)                                                     \
    X(glCopyBufferSubData, PFNGLCOPYBUFFERSUBDATAPROC)                                             \
    X(glCopyTexSubImage2D, PFNGLCOPYTEXSUBIMAGE2DPROC)                                             \
    X(glCreateProgram, PFNGLCREATEPROGRAMPROC)                                                     \
    X(glCreateShader, PFNGLCREATESHADERPROC)                                                       \
    X(glDeleteBuffers, PFNGLDELETEBUFFERSPROC)                                                     \
    X(glDeleteProgram, PFNGLDELETEPROGRAMPROC)                                                     \
    X(glDeleteQueries, PFNGLDELETEQUERIESPROC)                                                     \
    X(glDeleteSamplers, PFNGLDELETESAMPLERSPROC)                                                   \
    X(glDeleteShader, PFNGLDELETESHADERPROC)                                                       \
    X(glDeleteSync, PFNGLDELETESYNCPROC)                                                           \
    X(glDeleteTextures, PFNGLDELETETEXTURESPROC)                                                   \
    X(glDisable, PFNGLDISABLEPROC)                                                                 \
    X(glDrawArrays, PFNGLDRAWARRAYSPROC)                                                           \
    X(glDrawBuffers, PFNGLDRAWBUFFERSPROC)                                                         \
    X(glFenceSync, PFNGLFENCESYNCPROC)                                                             \
    X(glFinish, PFNGLFINISHPROC)                                                                   \
    X(glFlush, PFNGLFLUSHPROC)                                                                     \
    X(glFramebufferTexture2D, PFNGLFRAMEBUFFERTEXTURE2DPROC)                                       \
    X(glFramebufferTextureLayer, PFNGLFRAMEBUFFERTEXTURELAYERPROC)                                 \
    X(glGenBuffers, PFNGLGENBUFFERSPROC)                                                           \
    X(glGenFramebuffers, PFNGLGENFRAMEBUFFERSPROC)                                                 \
    X(glGenQueries, PFNGLGENQUERIESPROC)                                                           \
    X(glGenSamplers, PFNGLGENSAMPLERSPROC)                                                         \
    X(glGenTextures, PFNGLGENTEXTURESPROC)                                                         \
    X(glGetError, PFNGLGETERRORPROC)                                                               \
    X(glGetInteger64v, PFNGLGETINTEGER64VPROC)                                                     \
    X(glGetIntegeri_v, PFNGLGETINTEGERI_VPROC)                                                     \
    X(glGetIntegerv, PFNGLGETINTEGERVPROC)                                                         \
    X(glGetProgramBinary, PFNGLGETPROGRAMBINARYPROC)                                               \
    X(glGetProgramInfoLog, PFNGLGETPROGRAMINFOLOGPROC)                                             \
    X(glGetProgramiv, PFNGLGETPROGRAMIVPROC)                                                       \
    X(glGetShaderInfoLog, PFNGLGETSHADERINFOLOGPROC)                                               \
    X(glGetShaderiv, PFNGLGETSHADERIVPROC)                                                         \
    X(glGetString, PFNGLGETSTRINGPROC)                                                             \
    X(glGetTexParameteriv, PFNGLGETTEXPARAMETERIVPROC)                                             \
    X(glGetUniformLocation, PFNGLGETUNIFORMLOCATIONPROC)                                           \
    X(glIsBuffer, PFNGLISBUFFERPROC)                                                               \
    X(glIsTexture, PFNGLISTEXTUREPROC)                                                             \
    X(glGetBufferParameteri64v, PFNGLGETBUFFERPARAMETERI64VPROC)                                   \
    X(glLinkProgram, PFNGLLINKPROGRAMPROC)                                                         \
    X(glMapBufferRange, PFNGLMAPBUFFERRANGEPROC)                                                   \
    X(glPixelStorei, PFNGLPIXELSTOREIPROC)                                                         \
    X(glProgramBinary, PFNGLPROGRAMBINARYPROC)                                                     \
    X(glProgramParameteri, PFNGLPROGRAMPARAMETERIPROC)                                             \
    X(glReadPixels, PFNGLREADPIXELSPROC)                                                           \
    X(glSamplerParameteri, PFNGLSAMPLERPARAMETERIPROC)                                             \
    X(glShaderSource, PFNGLSHADERSOURCEPROC)                                                       \
    X(glTexParameteri, PFNGLTEXPARAMETERIPROC)                                                     \
    X(glTexStorage2D, PFNGLTEXSTORAGE2DPROC)                                                       \
    X(glTexStorage3D, PFNGLTEXSTORAGE3DPROC)                                                       \
    X(glTexSubImage2D, PFNGLTEXSUBIMAGE2DPROC)                                                     \
    X(glUniform1i, PFNGLUNIFORM1IPROC)                                                             \
    X(glUniform1iv, PFNGLUNIFORM1IVPROC)                                                           \
    X(glUnmapBuffer, PFNGLUNMAPBUFFERPROC)                                                         \
    X(glUseProgram, PFNGLUSEPROGRAMPROC)                                                           \
    X(glViewport, PFNGLVIEWPORTPROC)

/* Only for a context with OpenGL ES 3.1, or with GL_EXT_disjoint_timer_query. */
#define GL_OPTIONAL_FUNCTIONS(X)                                                                   \
    X(glBindImageTexture, PFNGLBINDIMAGETEXTUREPROC)                                               \
    X(glDispatchCompute, PFNGLDISPATCHCOMPUTEPROC)                                                 \
    X(glGetTexLevelParameteriv, PFNGLGETTEXLEVELPARAMETERIVPROC)                                   \
    X(glMemoryBarrier, PFNGLMEMORYBARRIERPROC)                                                     \
    X(glGetQueryObjectui64vEXT, PFNGLGETQUERYOBJECTUI64VEXTPROC)                                   \
    X(glQueryCounterEXT, PFNGLQUERYCOUNTEREXTPROC)

typedef struct gl_driver {
#define GL_FIELD(name, type) type name;
    EGL_FUNCTIONS(GL_FIELD)
    GL_FUNCTIONS(GL_FIELD)
    GL_OPTIONAL_FUNCTIONS(GL_FIELD)
#undef GL_FIELD
} gl_driver;

/* Valid once a context has been opened. */
extern gl_driver gl;

/* Whether a list of names with spaces between them, which may be null, has this one. */
bool gl_has_extension(const char *list, const char *name);

typedef struct gl_context {
    EGLDisplay display;
    EGLContext handle;
    bool is_software;
} gl_context;

/* The rest is for threads of our own: it changes the calling thread's EGL state. */

/* Makes a context current on the `index`th device that has OpenGL ES 3, counting hardware
 * first. If there is none, `*count` is the number of such devices. */
rn_status gl_context_open(uint32_t index, gl_context *context, uint32_t *count);
/* Likewise, in the share group of the caller's context. */
rn_status gl_context_join(const gl_context *callers, gl_context *context);
void gl_context_close(gl_context *context);

#endif
