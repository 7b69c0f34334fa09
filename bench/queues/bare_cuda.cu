/* The chain on bare CUDA: launch by launch, and as a graph. */
extern "C" {
#include "chain.h"
}

#include <err.h>

static cudaStream_t stream;
static cudaGraphExec_t graph;
static int *places;

static __global__ void launch(int *to) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    to[i] = i;
}

static void check(cudaError_t result) {
    if (result != cudaSuccess)
        errx(1, "%s", cudaGetErrorString(result));
}

static void launch_each() {
    for (int i = 0; i < CHAIN_LAUNCHES; i++)
        launch<<<1, CHAIN_ITEMS, 0, stream>>>(places);
}

static void finish() {
    check(cudaStreamSynchronize(stream));
}

int main() {
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    check(cudaMalloc(&places, CHAIN_ITEMS * sizeof *places));
    chain_report("bare launches", launch_each, finish);
    cudaGraph_t captured;
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    launch_each();
    check(cudaStreamEndCapture(stream, &captured));
    check(cudaGraphInstantiate(&graph, captured));
    chain_report(
        "bare graph", [] { check(cudaGraphLaunch(graph, stream)); }, finish);
}
