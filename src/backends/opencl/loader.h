/* The OpenCL loader, loaded at run time. Only OpenCL 1.2 is used. */
#ifndef RUNNEL_BACKENDS_OPENCL_LOADER_H
#define RUNNEL_BACKENDS_OPENCL_LOADER_H

#include "backends/backend.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

/* clang-format off */
#define OPENCL_FUNCTIONS(X)                                                                        \
    X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo)                  \
    X(clCreateContext) X(clReleaseContext) X(clCreateCommandQueue) X(clReleaseCommandQueue)        \
    X(clFlush) X(clFinish) X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrierWithWaitList)          \
    X(clWaitForEvents) X(clGetEventInfo) X(clGetEventProfilingInfo) X(clReleaseEvent)              \
    X(clCreateBuffer) X(clReleaseMemObject) X(clEnqueueFillBuffer) X(clEnqueueReadBuffer)          \
    X(clEnqueueWriteBuffer) X(clEnqueueCopyBuffer) X(clEnqueueReadBufferRect)                      \
    X(clEnqueueWriteBufferRect) X(clEnqueueCopyBufferRect) X(clCreateProgramWithSource)            \
    X(clBuildProgram) X(clGetProgramBuildInfo) X(clReleaseProgram) X(clCreateKernel)               \
    X(clGetKernelInfo) X(clGetKernelWorkGroupInfo) X(clSetKernelArg) X(clEnqueueNDRangeKernel)     \
    X(clReleaseKernel) X(clEnqueueMapBuffer) X(clEnqueueUnmapMemObject)
/* clang-format on */

#define OPENCL_FIELD(name) __typeof__(name) *(name);

typedef struct opencl_loader {
    OPENCL_FUNCTIONS(OPENCL_FIELD)
} opencl_loader;

/* Never changes after opencl_list_devices() has succeeded. */
extern opencl_loader opencl;

/* Every device that can compile, but those of Runnel's own driver; GPUs first. The list is made
 * once and lasts. */
rn_status opencl_list_devices(const cl_device_id **devices, uint32_t *count);

/* A property that is an integer of any size; 0 if the device does not tell. */
uint64_t opencl_device_number(cl_device_id device, cl_device_info name);

/* The status for a driver's result. `action` completes "OpenCL cannot ...". */
rn_status opencl_status(cl_int result, const char *action);

#endif
