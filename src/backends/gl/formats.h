/* Runnel's texture formats as OpenGL ES names them. */
#ifndef RUNNEL_BACKENDS_GL_FORMATS_H
#define RUNNEL_BACKENDS_GL_FORMATS_H

#include "backends/gl/driver.h"

typedef struct gl_format {
    GLenum internal;
    const char *name;    /* of `internal` */
    GLenum layout, type; /* for glTexSubImage2D() */
    GLenum image;        /* an integer format of the same size, or zero if no image can have it */
    bool is_filterable;
} gl_format;

/* On the device's thread. Fails if the context has no such format. */
rn_status gl_find_format(const rn_texture_info *info, gl_format *format);

#endif
