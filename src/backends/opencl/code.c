/* Builds kernels. Drivers keep their own caches of machine code, so a binary here is only the build
 * options and the source, each terminated. */
#include "backends/opencl/opencl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ANY_GROUP_OPTION " -cl-nv-maxrregcount=64"

rn_status opencl_build(backend_device *device, const compiler_output *source,
                       backend_choices choices, backend_binary *binary) {
    const opencl_device *self = opencl_device_of(device);
    char *bytes = NULL;
    const int length = asprintf(
        &bytes, "-w -cl-std=CL1.2%s%s%s%c%s",
        self->divides_exactly ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
        choices.flushes_subnormals ? " -cl-denorms-are-zero" : "",
        choices.fits_any_group && self->limits_registers ? ANY_GROUP_OPTION : "", 0, source->text);
    if (length < 0)
        return OUT_OF_HOST_MEMORY();
    *binary = (backend_binary){(unsigned char *)bytes, (size_t)length + 1};
    return RN_OK;
}

static rn_status report_log(const opencl_device *device, cl_program program) {
    size_t size_bytes = 0;
    opencl.clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size_bytes);
    char *log = calloc(size_bytes + 1, 1);
    if (log)
        opencl.clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size_bytes, log,
                                     NULL);
    error_format("the OpenCL compiler failed: %s", log ? log : "");
    free(log);
    return RN_ERROR_DEVICE;
}

static rn_status create_kernel(const opencl_device *device, cl_program program, const char *options,
                               const char *entry, cl_kernel *kernel) {
    cl_int result = opencl.clBuildProgram(program, 1, &device->id, options, NULL, NULL);
    if (result == CL_BUILD_PROGRAM_FAILURE)
        return report_log(device, program);
    TRY(opencl_status(result, "build a kernel"));
    *kernel = opencl.clCreateKernel(program, entry, &result);
    return opencl_status(result, "load a kernel");
}

rn_status opencl_load(backend_device *device, const backend_binary *binary, const char *entry,
                      backend_code **code) {
    const opencl_device *own = opencl_device_of(device);
    const char *options = (const char *)binary->bytes, *source = options + strlen(options) + 1;
    cl_int result = CL_SUCCESS;
    cl_program program = opencl.clCreateProgramWithSource(own->context, 1, &source, NULL, &result);
    TRY(opencl_status(result, "create a program"));
    opencl_code *self = calloc(1, sizeof *self);
    const rn_status status =
        self ? create_kernel(own, program, options, entry, &self->kernel) : OUT_OF_HOST_MEMORY();
    opencl.clReleaseProgram(program);
    if (status != RN_OK) {
        free(self);
        return status;
    }
    size_t items = 1;
    opencl.clGetKernelWorkGroupInfo(self->kernel, own->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof items,
                                    &items, NULL);
    self->base.max_group_items = (uint32_t)least(items, COMPILER_MAX_GROUP_ITEMS);
    opencl.clGetKernelInfo(self->kernel, CL_KERNEL_NUM_ARGS, sizeof self->arg_count,
                           &self->arg_count, NULL);
    pthread_mutex_init(&self->lock, NULL);
    *code = &self->base;
    return RN_OK;
}

void opencl_unload(backend_device *device, backend_code *code) {
    (void)device;
    opencl_code *self = (opencl_code *)code;
    opencl.clReleaseKernel(self->kernel);
    pthread_mutex_destroy(&self->lock);
    free(self);
}
