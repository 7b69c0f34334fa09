/* The engine that runs cases on an OpenCL driver: a peer's, or Runnel's own.
 *
 * A sub-buffer cannot start at an odd offset, so in place of views these peers get whole, aligned
 * buffers: the easier job. */
#define CL_TARGET_OPENCL_VERSION 120

#include "../paths.h"
#include "../protocol.h"
#include "engine.h"
#include "stopwatch.h"

#include <CL/cl.h>
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_CHOICES = 32,
    NAME_BYTES = 256,
    LOG_BYTES = 16384
};

static struct {
    cl_device_id device;
    cl_device_type type;
    cl_context context;
    cl_command_queue queue, timed_queue;
    const bench_plan *plan;
    cl_kernel kernel;
    cl_mem objects[MAX_ARGS];
} engine;

static void check(cl_int status, const char *action) {
    if (status != CL_SUCCESS)
        errx(EXIT_FAILURE, "OpenCL error %d while %s", status, action);
}

static cl_device_id find_device(const char *model, bool is_runnel) {
    cl_platform_id platforms[MAX_CHOICES];
    cl_uint platform_count = 0;
    check(clGetPlatformIDs(MAX_CHOICES, platforms, &platform_count), "loading the driver");
    for (cl_uint i = 0; i < platform_count && i < MAX_CHOICES; i++) {
        cl_device_id devices[MAX_CHOICES];
        cl_uint count = 0;
        char name[NAME_BYTES] = "";
        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        if ((strcmp(name, "Runnel") == 0) == is_runnel)
            clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MAX_CHOICES, devices, &count);
        for (cl_uint k = 0; k < count && k < MAX_CHOICES; k++) {
            check(clGetDeviceInfo(devices[k], CL_DEVICE_NAME, sizeof name, name, NULL),
                  "naming a device");
            if (!*model || strstr(model, name))
                return devices[k];
        }
    }
    errx(EXIT_FAILURE, "OpenCL has no device %s", model);
}

void engine_open(const char *name, const char *model) {
    const char *driven = device_after(THROUGH_DRIVER, name);
    if (driven)
        setenv("RUNNEL_DEVICE", driven, true);
    cl_int status = CL_SUCCESS;
    engine.device = find_device(model, driven);
    engine.context = clCreateContext(NULL, 1, &engine.device, NULL, NULL, &status);
    check(status, "making a context");
    check(clGetDeviceInfo(engine.device, CL_DEVICE_TYPE, sizeof engine.type, &engine.type, NULL),
          "asking for the device's type");
    engine.queue = clCreateCommandQueue(engine.context, engine.device, 0, &status);
    check(status, "making a queue");
    engine.timed_queue =
        clCreateCommandQueue(engine.context, engine.device, CL_QUEUE_PROFILING_ENABLE, &status);
    check(status, "making a queue");
}

static cl_kernel build_kernel(const char *name) {
    small_file source;
    read_kernel_file(&source, name, "cl");
    cl_int status = CL_SUCCESS;
    cl_program program =
        clCreateProgramWithSource(engine.context, 1, &(const char *){source.text}, NULL, &status);
    check(status, "making a program");
    if (clBuildProgram(program, 1, &engine.device, "", NULL, NULL) != CL_SUCCESS) {
        char text[LOG_BYTES];
        check(clGetProgramBuildInfo(program, engine.device, CL_PROGRAM_BUILD_LOG, sizeof text, text,
                                    NULL),
              "fetching a failed build's log");
        errx(EXIT_FAILURE, "%s", text);
    }
    cl_kernel kernel = clCreateKernel(program, name, &status);
    check(status, "making a kernel");
    clReleaseProgram(program);
    return kernel;
}

static cl_mem make_object(const planned_arg *arg, unsigned char *data) {
    const cl_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
    const cl_image_format format = {arg->spec->type == TYPE_FLOAT ? CL_R : CL_RGBA,
                                    arg->spec->type == TYPE_UCHAR4 ? CL_UNORM_INT8 : CL_FLOAT};
    const cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                .image_width = arg->texels[0],
                                .image_height = arg->texels[1]};
    cl_int status = CL_SUCCESS;
    cl_mem object = arg->texels[0]
                        ? clCreateImage(engine.context, flags, &format, &desc, data, &status)
                        : clCreateBuffer(engine.context, flags, arg->size_bytes, data, &status);
    check(status, "allocating");
    return object;
}

void engine_load(const bench_plan *plan, unsigned char *initial) {
    if (plan->spec->family == FAMILY_COPY)
        exit(EXIT_UNABLE);
    engine.plan = plan;
    engine.kernel = build_kernel(plan->kernel);
    for (cl_uint i = 0; i < plan->arg_count; i++) {
        const planned_arg *arg = &plan->args[i];
        bool is_value = arg->spec->role == ROLE_VALUE;
        engine.objects[i] = is_value ? NULL : make_object(arg, initial + arg->offset_bytes);
        check(is_value ? clSetKernelArg(engine.kernel, i, arg->element_bytes, &arg->value)
                       : clSetKernelArg(engine.kernel, i, sizeof(cl_mem), &engine.objects[i]),
              "setting an argument");
    }
}

void engine_unload(void) {
    for (size_t i = 0; i < engine.plan->arg_count; i++)
        if (engine.objects[i])
            clReleaseMemObject(engine.objects[i]);
    clReleaseKernel(engine.kernel);
}

static cl_int enqueue(cl_command_queue queue, const size_t global_size[2],
                      const size_t local_size[2], cl_event *event) {
    return clEnqueueNDRangeKernel(queue, engine.kernel, engine.plan->rank, NULL, global_size,
                                  local_size[0] ? local_size : NULL, 0, NULL, event);
}

static double time_on_device(const size_t global_size[2], const size_t local_size[2]) {
    cl_event event = NULL;
    cl_ulong start = 0, end = 0;
    check(enqueue(engine.timed_queue, global_size, local_size, &event), "launching");
    check(clWaitForEvents(1, &event), "waiting");
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL) |
              clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL),
          "reading the clock");
    clReleaseEvent(event);
    return (double)(end - start) * 1e-9;
}

double engine_launch(const size_t local_size[2], bool is_timed) {
    size_t global_size[2];
    if (!bench_plan_peer_size(engine.plan, local_size, global_size))
        return INFINITY;
    const bool uses_events =
        is_timed && engine.type & CL_DEVICE_TYPE_GPU && engine.plan->spec->family != FAMILY_LAUNCH;
    double start = now_seconds();
    cl_int status =
        enqueue(uses_events ? engine.timed_queue : engine.queue, global_size, local_size, NULL);
    if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE)
        return INFINITY;
    check(status, "launching");
    if (uses_events)
        return time_on_device(global_size, local_size);
    check(clFinish(engine.queue), "waiting");
    return now_seconds() - start;
}

void engine_read(size_t arg_index, unsigned char *to) {
    const planned_arg *arg = &engine.plan->args[arg_index];
    const size_t origin[3] = {0}, region[3] = {arg->texels[0], arg->texels[1], 1};
    cl_mem object = engine.objects[arg_index];
    check(arg->texels[0] ? clEnqueueReadImage(engine.queue, object, CL_TRUE, origin, region, 0, 0,
                                              to, 0, NULL, NULL)
                         : clEnqueueReadBuffer(engine.queue, object, CL_TRUE, 0, arg->size_bytes,
                                               to, 0, NULL, NULL),
          "reading a result");
}
