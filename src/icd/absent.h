/* Entries for what the driver lacks: OpenCL 2.0 and later, and sharing with OpenGL. The loader
 * calls them whatever the platform's version. Each fails with CL_INVALID_OPERATION. */
#ifndef RUNNEL_ICD_ABSENT_H
#define RUNNEL_ICD_ABSENT_H

#include "object.h"

/* These two ignore their arguments, so each stands for every call with its result and no `errcode`.
 * The calls that have one are defined under their own names. */
cl_int absent_call(void);
void *absent_pointer(void);

#endif
