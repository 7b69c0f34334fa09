/* runnel-bench-matmul [SIZE]: times examples/matmul.cl on the default device, and checks it. */
#include "../paths.h"
#include "problem.h"

#include <runnel/runnel.h>

enum {
    BLOCK = 128
};

static void check(rn_status status) {
    if (status != RN_OK)
        errx(EXIT_FAILURE, "%s", rn_error_message());
}

static rn_buffer *matrix(rn_device *device, rn_scalar scalar, size_t size, const void *data) {
    rn_buffer *made = NULL;
    check(rn_buffer_create(device, &(rn_buffer_desc){scalar, .extent = {size * size}, .data = data},
                           &made));
    return made;
}

static double time_turn(rn_device *device, rn_kernel *kernel, rn_buffer *const abc[3],
                        size_t size) {
    const size_t blocks = (size + BLOCK - 1) / BLOCK;
    const int n = (int)size;
    const double start = now_seconds();
    for (int i = 0; i < LAUNCHES_A_TURN; i++)
        check(
            RN_LAUNCH(kernel, RN_GLOBAL(blocks * BLOCK, blocks), abc[0], abc[1], abc[2], n, n, n));
    check(rn_queue_finish(rn_device_queue(device)));
    return (now_seconds() - start) / LAUNCHES_A_TURN;
}

int main(int argc, char **argv) {
    const size_t size = problem_size(argc > 1 ? argv[1] : NULL);
    rn_device *device = NULL;
    rn_program *program = NULL;
    rn_kernel *kernel = NULL;
    char *path = path_beside_program("matmul.cl");
    check(rn_device_open(NULL, &device));
    check(rn_program_from_file(device, path, &program));
    check(rn_program_find_kernel(program, "matmul", &kernel));

    uint16_t *halves = problem_inputs(size);
    rn_buffer *abc[] = {matrix(device, RN_F16, size, halves),
                        matrix(device, RN_F16, size, halves + size * size),
                        matrix(device, RN_F32, size, NULL)};
    double seconds[TURNS];
    for (int turn = 0; turn < TURNS; turn++)
        seconds[turn] = time_turn(device, kernel, abc, size);
    float *product = (float *)halves; /* as large as both inputs */
    check(rn_buffer_read(NULL, abc[2], 0, size * size * sizeof *product, product));
    problem_report(rn_device_describe(device)->name, size, product, seconds);

    for (int i = 0; i < 3; i++)
        rn_buffer_release(abc[i]);
    rn_program_release(program);
    rn_device_release(device);
    free(halves);
    free(path);
    return EXIT_SUCCESS;
}
