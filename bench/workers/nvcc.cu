/* The engine that runs cases as ordinary CUDA kernels, compiled ahead of time by nvcc -O3. */
extern "C" {
#include "engine.h"
#include "stopwatch.h"
}

#include <cfloat>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <cuda_fp16.h>
#include <err.h>

#include "opencl_as_cuda.cuh"

#include "nvcc_kernels.cuh" /* generated: every kernel in namespace kernels, and NVCC_KERNELS */
#undef static

#define KERNEL_ENTRY(name) {#name, (const void *)kernels::name},
static const struct {
    const char *name;
    const void *function;
} kernel_table[] = {NVCC_KERNELS(KERNEL_ENTRY)};

enum {
    DEFAULT_BLOCK_THREADS = 256,
    WARP_THREADS = 32,
    MAX_BLOCK_THREADS = 1024
};

static struct {
    cudaEvent_t start, end;
    const bench_plan *plan;
    const void *function;
    uchar *allocations[MAX_ARGS], *views[MAX_ARGS];
    cudaArray_t arrays[MAX_ARGS];
    image2d_t images[MAX_ARGS];
    void *args[MAX_ARGS];
} engine;

static void check(cudaError_t status) {
    if (status != cudaSuccess)
        errx(EXIT_FAILURE, "%s", cudaGetErrorString(status));
}

static int find_device(const char *model) {
    int count = 0;
    check(cudaGetDeviceCount(&count));
    for (int i = 0; i < count; i++) {
        cudaDeviceProp properties;
        check(cudaGetDeviceProperties(&properties, i));
        if (strstr(model, properties.name))
            return i;
    }
    errx(EXIT_FAILURE, "CUDA has no %s", model);
}

void engine_open(const char *, const char *model) {
    check(cudaSetDevice(find_device(model)));
    check(cudaEventCreate(&engine.start));
    check(cudaEventCreate(&engine.end));
}

static cudaArray_t make_image(const planned_arg *arg, const unsigned char *data, image2d_t *image) {
    const bool is_bytes = arg->spec->type == TYPE_UCHAR4;
    const int bits = is_bytes ? 8 : 32, rest = arg->spec->type == TYPE_FLOAT ? 0 : bits;
    const cudaChannelFormatDesc format = {bits, rest, rest, rest,
                                          is_bytes ? cudaChannelFormatKindUnsigned
                                                   : cudaChannelFormatKindFloat};
    const size_t row_bytes = arg->texels[0] * arg->element_bytes;
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaArray_t &array = resource.res.array.array;
    check(cudaMallocArray(&array, &format, arg->texels[0], arg->texels[1],
                          cudaArraySurfaceLoadStore));
    check(cudaMemcpy2DToArray(array, 0, 0, data, row_bytes, row_bytes, arg->texels[1],
                              cudaMemcpyHostToDevice));
    for (sampler_t sampler = 0; sampler < SAMPLER_COUNT; sampler++) {
        cudaTextureDesc sampling = {};
        sampling.addressMode[0] = sampling.addressMode[1] =
            sampler & CLK_ADDRESS_CLAMP ? cudaAddressModeBorder : cudaAddressModeClamp;
        sampling.filterMode =
            sampler & CLK_FILTER_LINEAR ? cudaFilterModeLinear : cudaFilterModePoint;
        sampling.readMode = is_bytes ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
        sampling.normalizedCoords = sampler & CLK_NORMALIZED_COORDS_TRUE;
        check(cudaCreateTextureObject(&image->textures[sampler], &resource, &sampling, nullptr));
    }
    check(cudaCreateSurfaceObject(&image->surface, &resource));
    image->type = arg->spec->type;
    return array;
}

static void free_image(const image2d_t *image, cudaArray_t array) {
    for (cudaTextureObject_t texture : image->textures)
        check(cudaDestroyTextureObject(texture));
    check(cudaDestroySurfaceObject(image->surface));
    check(cudaFreeArray(array));
}

void engine_load(const bench_plan *plan, unsigned char *initial) {
    engine.plan = plan;
    engine.function = nullptr;
    for (const auto &entry : kernel_table)
        if (strcmp(entry.name, plan->kernel) == 0)
            engine.function = entry.function;
    for (size_t i = 0; i < plan->arg_count; i++) {
        const planned_arg *arg = &plan->args[i];
        engine.allocations[i] = nullptr;
        engine.args[i] = (void *)&arg->value;
        if (arg->spec->role == ROLE_VALUE)
            continue;
        if (arg->texels[0]) {
            engine.arrays[i] = make_image(arg, initial + arg->offset_bytes, &engine.images[i]);
            engine.args[i] = &engine.images[i];
            continue;
        }
        size_t skipped_bytes = arg->view_start * arg->element_bytes;
        check(cudaMalloc(&engine.allocations[i], skipped_bytes + arg->size_bytes));
        engine.views[i] = engine.allocations[i] + skipped_bytes;
        engine.args[i] = &engine.views[i];
        check(cudaMemcpy(engine.views[i], initial + arg->offset_bytes, arg->size_bytes,
                         cudaMemcpyHostToDevice));
    }
}

void engine_unload(void) {
    for (size_t i = 0; i < engine.plan->arg_count; i++) {
        if (engine.plan->args[i].texels[0])
            free_image(&engine.images[i], engine.arrays[i]);
        check(cudaFree(engine.allocations[i]));
    }
}

static void enqueue(dim3 grid, dim3 block) {
    if (engine.plan->spec->family == FAMILY_COPY)
        check(cudaMemcpyAsync(engine.views[1], engine.views[0], engine.plan->args[0].size_bytes,
                              cudaMemcpyDeviceToDevice));
    else
        check(cudaLaunchKernel(engine.function, grid, block, engine.args));
}

double engine_launch(const size_t local_size[2], bool is_timed) {
    size_t threads[2] = {local_size[0], local_size[1] ? local_size[1] : 1}, global_size[2];
    if (!threads[0]) {
        threads[0] = engine.plan->rank == 1 ? DEFAULT_BLOCK_THREADS : WARP_THREADS;
        threads[1] = DEFAULT_BLOCK_THREADS / threads[0];
    }
    if (threads[0] * threads[1] > MAX_BLOCK_THREADS ||
        !bench_plan_peer_size(engine.plan, threads, global_size))
        return INFINITY;
    dim3 block(threads[0], threads[1]);
    dim3 grid(global_size[0] / block.x, global_size[1] / block.y);
    if (engine.plan->spec->family == FAMILY_LAUNCH) {
        double start = now_seconds();
        enqueue(grid, block);
        check(cudaStreamSynchronize(0));
        return now_seconds() - start;
    }
    if (is_timed)
        enqueue(grid, block);
    float milliseconds = 0;
    check(cudaEventRecord(engine.start));
    enqueue(grid, block);
    check(cudaEventRecord(engine.end));
    check(cudaEventSynchronize(engine.end));
    check(cudaEventElapsedTime(&milliseconds, engine.start, engine.end));
    return milliseconds * 1e-3;
}

void engine_read(size_t arg_index, unsigned char *to) {
    const planned_arg *arg = &engine.plan->args[arg_index];
    const size_t row_bytes = arg->texels[0] * arg->element_bytes;
    check(row_bytes
              ? cudaMemcpy2DFromArray(to, row_bytes, engine.arrays[arg_index], 0, 0, row_bytes,
                                      arg->texels[1], cudaMemcpyDeviceToHost)
              : cudaMemcpy(to, engine.views[arg_index], arg->size_bytes, cudaMemcpyDeviceToHost));
}
