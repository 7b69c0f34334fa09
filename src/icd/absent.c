#include "absent.h"

cl_int absent_call(void) {
    return CL_INVALID_OPERATION;
}

void *absent_pointer(void) {
    return NULL;
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-inconsistent-declaration-parameter-name)

#define ABSENT(result, name, ...)                                                                  \
    result name(__VA_ARGS__, cl_int *errcode) {                                                    \
        return object_result(NULL, CL_INVALID_OPERATION, errcode);                                 \
    }

/* clang-format off */
ABSENT(cl_mem, clCreatePipe, cl_context context, cl_mem_flags flags, cl_uint packet_bytes,
       cl_uint packet_count, const cl_pipe_properties *properties)
ABSENT(cl_sampler, clCreateSamplerWithProperties, cl_context context,
       const cl_sampler_properties *properties)
ABSENT(cl_kernel, clCloneKernel, cl_kernel kernel)
ABSENT(cl_program, clCreateProgramWithIL, cl_context context, const void *il, size_t size_bytes)
ABSENT(cl_mem, clCreateBufferWithProperties, cl_context context,
       const cl_mem_properties *properties, cl_mem_flags flags, size_t size_bytes, void *host)
ABSENT(cl_mem, clCreateImageWithProperties, cl_context context, const cl_mem_properties *properties,
       cl_mem_flags flags, const cl_image_format *format, const cl_image_desc *desc, void *host)
ABSENT(cl_mem, clCreateFromGLBuffer, cl_context context, cl_mem_flags flags, cl_GLuint buffer)
ABSENT(cl_mem, clCreateFromGLRenderbuffer, cl_context context, cl_mem_flags flags, cl_GLuint buffer)
ABSENT(cl_mem, clCreateFromGLTexture, cl_context context, cl_mem_flags flags, cl_GLenum target,
       cl_GLint level, cl_GLuint texture)
ABSENT(cl_event, clCreateEventFromGLsyncKHR, cl_context context, cl_GLsync sync)
ABSENT(cl_mem, clCreateFromEGLImageKHR, cl_context context, CLeglDisplayKHR display,
       CLeglImageKHR image, cl_mem_flags flags, const cl_egl_image_properties_khr *properties)
ABSENT(cl_event, clCreateEventFromEGLSyncKHR, cl_context context, CLeglSyncKHR sync,
       CLeglDisplayKHR display)
/* clang-format on */

// NOLINTEND(misc-unused-parameters, readability-inconsistent-declaration-parameter-name)
