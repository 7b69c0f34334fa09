/* Runs a Runnel kernel between two of a program's own, on its stream and memory, with no wait in
 * between. Exits with 77 if there is no CUDA device. */
#include <cstdio>
#include <cstdlib>
#include <err.h>
#include <runnel/runnel.h>

enum {
    COUNT = 1024,
    EXIT_SKIPPED = 77
};

static void check(rn_status status) {
    if (status != RN_OK)
        errx(EXIT_FAILURE, "%s", rn_error_message());
}

static void check(cudaError_t status) {
    if (status != cudaSuccess)
        errx(EXIT_FAILURE, "%s", cudaGetErrorString(status));
}

__global__ void count_up(int *to) {
    to[threadIdx.x] = threadIdx.x;
}

__global__ void add_one(int *to, const int *from) {
    to[threadIdx.x] = from[threadIdx.x] + 1;
}

int main() {
    rn_device *device;
    if (rn_device_open("cuda", &device) != RN_OK)
        errx(EXIT_SKIPPED, "%s", rn_error_message());
    int *own, values[COUNT];
    cudaStream_t stream;
    check(cudaMalloc(&own, sizeof values));
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));

    rn_program *program;
    rn_kernel *kernel;
    rn_buffer *wrapped, *squares;
    rn_native_buffer native = {(uintptr_t)own, 0};
    rn_buffer_desc desc = {RN_I32};
    rn_launch_desc launch = {};
    desc.extent[0] = COUNT;
    check(rn_program_from_text(device, "kernel void square(int x<>, out int y<>) { y = x * x; }",
                               &program));
    check(rn_program_find_kernel(program, "square", &kernel));
    check(rn_queue_wrap_cuda(device, stream, &launch.queue));
    check(rn_buffer_wrap(device, native, &desc, &wrapped));
    check(rn_buffer_create(device, &desc, &squares));
    check(rn_buffer_native(squares, &native));

    const rn_arg args[] = {rn_arg_buffer(wrapped), rn_arg_buffer(squares)};
    count_up<<<1, COUNT, 0, stream>>>(own);
    check(rn_kernel_launch(kernel, &launch, args, 2));
    add_one<<<1, COUNT, 0, stream>>>(own, (const int *)(native.handle + native.offset_bytes));

    rn_buffer_release(wrapped);
    rn_queue_release(launch.queue);
    check(cudaMemcpyAsync(values, own, sizeof values, cudaMemcpyDeviceToHost, stream));
    check(cudaStreamSynchronize(stream));
    for (int i = 0; i < COUNT; i++)
        if (values[i] != i * i + 1)
            errx(EXIT_FAILURE, "element %d is %d", i, values[i]);
    printf("%s squared %d numbers on the program's own stream\n", rn_device_describe(device)->model,
           COUNT);

    rn_buffer_release(squares);
    rn_program_release(program);
    rn_device_release(device);
    check(cudaStreamDestroy(stream));
    check(cudaFree(own));
}
