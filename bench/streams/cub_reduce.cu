// runnel-bench-cub-reduce [SIDE]: CUB on the reductions of runnel-bench-streams, timed alike.
#include <cub/cub.cuh>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

template <typename Run> static void report(const char *name, size_t bytes, Run run) {
    const int launches = 25;
    std::vector<double> seconds;
    for (int round = 0; round < 8; round++) {
        const auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < launches; i++)
            run();
        if (cudaDeviceSynchronize() != cudaSuccess)
            exit(EXIT_FAILURE);
        seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / launches);
    }
    std::sort(seconds.begin(), seconds.end());
    printf("%-16s %10.1f %8.1f\n", name, seconds[3] * 1e6, bytes / seconds[3] * 1e-9);
}

static int *row_starts(int rows, int width) {
    std::vector<int> starts(rows + 1);
    for (int y = 0; y <= rows; y++)
        starts[y] = y * width;
    int *copy = nullptr;
    cudaMalloc(&copy, starts.size() * sizeof(int));
    cudaMemcpy(copy, starts.data(), starts.size() * sizeof(int), cudaMemcpyHostToDevice);
    return copy;
}

int main(int argc, char **argv) {
    const int side = argc > 1 ? atoi(argv[1]) : 8192, count = side * side;
    const size_t bytes = count * sizeof(float);
    size_t scratch_bytes = 1 << 24;
    float *a = nullptr, *r = nullptr;
    void *scratch = nullptr;
    if (cudaMalloc(&a, bytes) || cudaMalloc(&r, bytes) || cudaMalloc(&scratch, scratch_bytes))
        return EXIT_FAILURE;
    cudaMemset(a, 0x3c, bytes);
    report("copy", 2 * bytes, [&] { cudaMemcpyAsync(r, a, bytes, cudaMemcpyDeviceToDevice); });
    report("sum", bytes, [&] { cub::DeviceReduce::Sum(scratch, scratch_bytes, a, r, count); });
    report("max_bytes", bytes, [&] {
        cub::DeviceReduce::Max(scratch, scratch_bytes, (unsigned char *)a, (unsigned char *)r, 4 * count);
    });
    for (const int width : {side, 100}) {
        const int rows = count / width, *starts = row_starts(rows, width);
        report(width == side ? "sum_rows" : "sum_short_rows", bytes, [&] {
            cub::DeviceSegmentedReduce::Sum(scratch, scratch_bytes, a, r, rows, starts, starts + 1);
        });
    }
}
