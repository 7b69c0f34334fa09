/* Runs by_hand.cl on another OpenCL driver. */
#define CL_TARGET_OPENCL_VERSION 120

#include "../paths.h"
#include "cases.h"

#include <CL/cl.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_PLATFORMS = 16,
    CPU_PARTS = 1024,
    FINISH_ITEMS = 256
};

static struct {
    bool is_gpu;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    const stream_case *spec;
    cl_kernel kernel, finish;
    cl_mem buffers[3];
} peer;

#define CHECK(call) ((call) == CL_SUCCESS ? (void)0 : errx(EXIT_FAILURE, "failed: %s", #call))

const char *peer_open(bool is_gpu) {
    static char name[256];
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    cl_device_id device = NULL;
    CHECK(clGetPlatformIDs(MAX_PLATFORMS, platforms, &count));
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS && !device; i++) {
        CHECK(clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
        if (strcmp(name, "Runnel") != 0)
            clGetDeviceIDs(platforms[i], is_gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU, 1,
                           &device, NULL);
    }
    static small_file source;
    read_kernel_file(&source, "../streams/by_hand", "cl");
    peer.is_gpu = is_gpu;
    peer.context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    peer.queue = clCreateCommandQueue(peer.context, device, 0, NULL);
    peer.program =
        clCreateProgramWithSource(peer.context, 1, &(const char *){source.text}, NULL, NULL);
    CHECK(
        clBuildProgram(peer.program, 1, &device, is_gpu ? "-DIS_GPU=1" : "-DIS_GPU=0", NULL, NULL));
    return name;
}

static cl_kernel make_kernel(const char *name, size_t width, size_t height) {
    cl_kernel kernel = clCreateKernel(peer.program, name, NULL);
    for (cl_uint i = 0; i < 3; i++)
        CHECK(clSetKernelArg(kernel, i, sizeof(cl_mem), (const void *)&peer.buffers[i]));
    CHECK(clSetKernelArg(kernel, 3, sizeof(cl_int), &(cl_int){(cl_int)width}));
    CHECK(clSetKernelArg(kernel, 4, sizeof(cl_int), &(cl_int){(cl_int)height}));
    return kernel;
}

static size_t part_count(void) {
    return peer.is_gpu ? SUM_PARTS : CPU_PARTS;
}

void peer_load(const stream_case *spec, const void *data) {
    const size_t counts[] = {extent_count(spec->a),
                             spec->b[0] ? extent_count(spec->b) : (size_t)3 * SUM_PARTS,
                             extent_count(spec->r)};
    for (size_t i = 0; i < 3; i++) {
        const size_t bytes = counts[i] * rn_scalar_bytes(spec->scalar);
        peer.buffers[i] = clCreateBuffer(peer.context, CL_MEM_READ_WRITE, bytes, NULL, NULL);
        CHECK(
            i == 0 || (i == 1 && spec->b[0])
                ? clEnqueueWriteBuffer(peer.queue, peer.buffers[i], CL_TRUE, 0, bytes, data, 0,
                                       NULL, NULL)
                : clEnqueueFillBuffer(peer.queue, peer.buffers[i], "", 1, 0, bytes, 0, NULL, NULL));
    }
    peer.spec = spec;
    peer.kernel = make_kernel(spec->name, spec->a[0], spec->a[1]);
    peer.finish =
        make_kernel(spec->scalar == RN_F32 ? "finish_float" : "finish_uchar", part_count(), 0);
}

void peer_run(size_t launches) {
    const stream_case *spec = peer.spec;
    const size_t *given = spec->peer_size[0] ? spec->peer_size : spec->r;
    const size_t size[2] = {spec->is_full_reduction ? part_count() : given[0],
                            given[1] ? given[1] : 1};
    const size_t finish_size = spec->r[0] * FINISH_ITEMS, finish_items = FINISH_ITEMS;
    for (size_t i = 0; i < launches; i++) {
        CHECK(clEnqueueNDRangeKernel(peer.queue, peer.kernel, 2, NULL, size, NULL, 0, NULL, NULL));
        if (spec->is_full_reduction)
            CHECK(clEnqueueNDRangeKernel(peer.queue, peer.finish, 1, NULL, &finish_size,
                                         &finish_items, 0, NULL, NULL));
    }
    CHECK(clFinish(peer.queue));
}

void peer_unload(void *result) {
    CHECK(clEnqueueReadBuffer(peer.queue, peer.buffers[2], CL_TRUE, 0,
                              extent_count(peer.spec->r) * rn_scalar_bytes(peer.spec->scalar),
                              result, 0, NULL, NULL));
    for (size_t i = 0; i < 3; i++)
        clReleaseMemObject(peer.buffers[i]);
    clReleaseKernel(peer.kernel);
    clReleaseKernel(peer.finish);
}
