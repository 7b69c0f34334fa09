/* Times values and counts on RUNNEL_DEVICE:  bench_runs [LOG2_ELEMENTS [ELEMENT_BYTES...]]
 * Each case is decoded and encoded again, and must come back as it was. */
#include "cases.h"
#include "timing.h"

#include <stdio.h>
#include <stdlib.h>

static rn_status decode(const void *desc) {
    return rn_runs_decode(desc, NULL);
}

static rn_status encode(const void *desc) {
    return rn_runs_encode(desc, NULL);
}

static void time_case(rn_device *device, size_t elements, uint32_t element_bytes, uint32_t mean) {
    unsigned char *values = host_bytes(elements * element_bytes);
    uint32_t *counts = host_bytes(elements * sizeof *counts);
    const size_t runs = make_runs(elements, mean, element_bytes, values, counts);
    rn_runs_desc given = {
        .elements = new_buffer(
            device, (rn_buffer_desc){.element_bytes = element_bytes, .extent = {elements}}),
        .values = new_buffer(
            device,
            (rn_buffer_desc){.element_bytes = element_bytes, .extent = {runs}, .data = values}),
        .counts = new_buffer(device, (rn_buffer_desc){RN_U32, .extent = {runs}, .data = counts}),
        .report = new_buffer(device, (rn_buffer_desc){.extent = {RN_RLE_REPORT_BYTES}})};
    rn_runs_desc found = given;
    found.values =
        new_buffer(device, (rn_buffer_desc){.element_bytes = element_bytes, .extent = {runs}});
    found.counts = new_buffer(device, (rn_buffer_desc){RN_U32, .extent = {runs}});

    const double decode_ms = median_ms(device, decode, &given);
    const double encode_ms = median_ms(device, encode, &found);
    must(rn_rle_report_read(NULL, found.report, NULL));
    require_contents(found.values, values, runs * element_bytes);
    require_contents(found.counts, counts, runs * sizeof *counts);
    const double megabytes = (double)(elements * element_bytes) / 1e6;
    printf("%5u %8u %10.3f %7.1f %10.3f %7.1f\n", element_bytes, mean, decode_ms,
           megabytes / decode_ms, encode_ms, megabytes / encode_ms);

    rn_buffer *buffers[] = {given.elements, given.values, given.counts,
                            given.report,   found.values, found.counts};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++)
        rn_buffer_release(buffers[i]);
    free(values);
    free(counts);
}

int main(int argc, char **argv) {
    const size_t elements = (size_t)1 << (argc > 1 ? strtoul(argv[1], NULL, 10) % 32 : 28);
    const char *const usual_sizes[] = {"1", "4", NULL};
    const char *const *sizes = argc > 2 ? (const char *const *)argv + 2 : usual_sizes;
    rn_device *device;
    must(rn_device_open(NULL, &device));
    printf("%s, %zu elements\nbytes mean run  decode ms    GB/s  encode ms    GB/s\n",
           rn_device_describe(device)->model, elements);
    for (size_t i = 0; i < sizeof mean_lengths / sizeof *mean_lengths; i++)
        for (const char *const *size = sizes; *size; size++)
            time_case(device, elements, (uint32_t)strtoul(*size, NULL, 10), mean_lengths[i]);
    rn_device_release(device);
    return 0;
}
