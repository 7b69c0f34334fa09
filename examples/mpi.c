/* Decodes one list of runs on many devices, one for each MPI rank. Each rank holds a share of the
 * runs, and a scan across all ranks tells it where its bytes belong.
 *
 *     mpiexec -n 2 runnel-mpi cuda 1000000 out.bin
 *
 * The file gets where each run ends, as 64-bit integers, and then the decoded bytes. */
#include <inttypes.h>
#include <mpi.h>
#include <runnel/runnel.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct share {
    uint64_t first_run, run_count;
    uint64_t first_byte, byte_count;
    rn_buffer *values, *counts, *ends, *bytes;
} share;

/* The launcher then ends the other ranks. MPICH's MPI_Abort() would lose the message. */
static _Noreturn void stop(const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

static void check(rn_status status) {
    if (status != RN_OK)
        stop(rn_error_message());
}

/* The ranks on one machine take its devices in turn. */
static rn_device *open_own_device(const char *backend) {
    MPI_Comm machine;
    int rank = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &rank);
    MPI_Comm_free(&machine);

    const size_t count = rn_device_count(backend);
    char name[64];
    snprintf(name, sizeof name, "%s:%zu", backend, count ? (size_t)rank % count : 0);
    rn_device *device = NULL;
    check(rn_device_open(name, &device));
    return device;
}

static rn_buffer *make_buffer(rn_device *device, rn_scalar scalar, uint64_t count) {
    rn_buffer *buffer = NULL;
    check(
        rn_buffer_create(device, &(rn_buffer_desc){scalar, .rank = 1, .extent = {count}}, &buffer));
    return buffer;
}

/* Run r repeats the byte r % 251, r * 7 % 13 times. A real program would read its share. */
static share make_runs(rn_device *device, uint64_t total, uint64_t rank, uint64_t ranks) {
    share own = {.first_run = total * rank / ranks};
    own.run_count = total * (rank + 1) / ranks - own.first_run;
    own.values = make_buffer(device, RN_U8, own.run_count);
    own.counts = make_buffer(device, RN_U32, own.run_count);
    const rn_input runs =
        RN_LET(rn_input_indices(device, own.run_count), "ulong first", own.first_run);
    check(RN_TRANSFORM(runs, "(first + x) % 251", own.values));
    check(RN_TRANSFORM(runs, "(first + x) * 7 % 13", own.counts));
    return own;
}

/* Only one number for each rank crosses the network. */
static void scan(rn_device *device, share *own) {
    check(RN_REDUCE(own->counts, &own->byte_count));
    uint64_t end = 0;
    MPI_Scan(&own->byte_count, &end, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    own->first_byte = end - own->byte_count;
    own->ends = make_buffer(device, RN_U64, own->run_count);
    check(RN_SCAN(RN_LET(own->counts, "ulong before", own->first_byte), own->ends,
                  .initial = "before"));
}

static void decode(rn_device *device, share *own) {
    own->bytes = make_buffer(device, RN_U8, own->byte_count);
    check(rn_runs_decode(&(rn_runs_desc){own->bytes, .values = own->values, .counts = own->counts},
                         NULL));
}

static void write_at(MPI_File file, uint64_t offset_bytes, rn_buffer *buffer) {
    static unsigned char piece[1 << 20];
    const size_t size_bytes = rn_buffer_describe(buffer)->size_bytes;
    for (size_t done = 0; done < size_bytes; done += sizeof piece) {
        const size_t length = size_bytes - done < sizeof piece ? size_bytes - done : sizeof piece;
        check(rn_buffer_read(NULL, buffer, done, length, piece));
        MPI_File_write_at(file, (MPI_Offset)(offset_bytes + done), piece, (int)length, MPI_BYTE,
                          MPI_STATUS_IGNORE);
    }
}

static void save(const char *path, const share *own, uint64_t total) {
    MPI_File file;
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_WRONLY | MPI_MODE_CREATE, MPI_INFO_NULL, &file);
    MPI_File_set_size(file, 0);
    MPI_Barrier(MPI_COMM_WORLD);
    write_at(file, own->first_run * sizeof(uint64_t), own->ends);
    write_at(file, total * sizeof(uint64_t) + own->first_byte, own->bytes);
    MPI_File_close(&file);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank = 0, ranks = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    char *rest = NULL;
    const uint64_t total = argc == 4 ? strtoull(argv[2], &rest, 10) : 0;
    if (!total || total > UINT32_MAX || *rest)
        stop("Usage: runnel-mpi cpu|cuda|vulkan|gl|opencl RUNS FILE, with 1 to 2^32 - 1 runs");

    rn_device *device = open_own_device(argv[1]);
    share own = make_runs(device, total, (uint64_t)rank, (uint64_t)ranks);
    scan(device, &own);
    decode(device, &own);
    save(argv[3], &own, total);
    printf("rank %d on %s: %" PRIu64 " bytes from byte %" PRIu64 "\n", rank,
           rn_device_describe(device)->name, own.byte_count, own.first_byte);

    rn_buffer_release(own.values);
    rn_buffer_release(own.counts);
    rn_buffer_release(own.ends);
    rn_buffer_release(own.bytes);
    rn_device_release(device);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
