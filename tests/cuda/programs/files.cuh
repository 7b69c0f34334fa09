// Host code that the programs share. Each is run as `PROGRAM INPUT OUTPUT`, on files of raw bytes.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <vector>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        const cudaError_t error = (call);                                                          \
        if (error != cudaSuccess) {                                                                \
            std::fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(error));                    \
            std::exit(error == cudaErrorNoDevice || error == cudaErrorInsufficientDriver ? 77      \
                                                                                         : 1);     \
        }                                                                                          \
    } while (0)

template <typename T> T *device_zeros(size_t count) {
    T *memory = nullptr;
    CHECK(cudaMalloc(&memory, count * sizeof(T)));
    CHECK(cudaMemset(memory, 0, count * sizeof(T)));
    return memory;
}

template <typename T> T *upload(const char *path, size_t count) {
    std::vector<T> values(count);
    std::FILE *file = std::fopen(path, "rb");
    if (!file || std::fread(values.data(), sizeof(T), count, file) != count)
        std::exit(1);
    std::fclose(file);
    T *memory = device_zeros<T>(count);
    CHECK(cudaMemcpy(memory, values.data(), count * sizeof(T), cudaMemcpyHostToDevice));
    return memory;
}

template <typename T> int download(const char *path, const T *memory, size_t count) {
    std::vector<T> values(count);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(values.data(), memory, count * sizeof(T), cudaMemcpyDeviceToHost));
    std::FILE *file = std::fopen(path, "wb");
    return !file || std::fwrite(values.data(), sizeof(T), count, file) != count ||
           std::fclose(file);
}
