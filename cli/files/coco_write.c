/* Writes masks as a COCO list of results, with one annotation on each line. */
#include "../fail.h"
#include "../stopwatch.h"
#include "coco.h"

#include <runnel/rle.h>
#include <stdlib.h>
#include <string.h>

enum {
    PIXELS_PER_CHARACTER = 16 /* a first guess; real masks have hundreds */
};

static mask_stack shape_of(const file_job *job, const array *data) {
    const size_t first = !data->is_image && data->shape.rank == 3, *extent = data->shape.extent;
    if (data->shape.rank < 2 || data->shape.rank > 3 || !extent[first] || !extent[first + 1])
        fail("%s: masks are ROWSxCOLUMNS or MASKSxROWSxCOLUMNS, but this is %s", job->path,
             shape_format(&data->shape).text);
    return (mask_stack){extent[first + 1], extent[first], first ? extent[0] : 1, data->bytes};
}

static _Noreturn void refuse_values(const file_job *job) {
    fail("%s: a mask holds zero and one other value, but this input has more", job->path);
}

static void check_bytes(const file_job *job, const array *data) {
    unsigned char greatest = 0, least_less_one = UINT8_MAX;
    for (size_t i = 0; i < data->size_bytes; i++) {
        const unsigned char less_one = (unsigned char)(data->bytes[i] - 1);
        greatest = data->bytes[i] > greatest ? data->bytes[i] : greatest;
        least_less_one = less_one < least_less_one ? less_one : least_less_one;
    }
    if (greatest > least_less_one + 1)
        refuse_values(job);
}

/* A byte for each of the wider pixels, for free(). An alpha that is opaque throughout is left out.
 */
static unsigned char *narrow_pixels(const file_job *job, const array *data, size_t pixels) {
    const size_t step_bytes = data->size_bytes / pixels;
    const size_t pixel_bytes =
        step_bytes - (data->is_image && step_bytes % 2 == 0 && image_is_opaque(data));
    unsigned char *flags = allocate(pixels, 1);
    const unsigned char *set = NULL;
    for (size_t i = 0; i < pixels; i++) {
        const unsigned char *pixel = data->bytes + i * step_bytes;
        for (size_t k = 0; k < pixel_bytes; k++)
            flags[i] |= pixel[k];
        set = flags[i] && !set ? pixel : set;
        if (flags[i] && memcmp(pixel, set, pixel_bytes) != 0)
            refuse_values(job);
    }
    return flags;
}

/* Gives the characters, for free(). */
static unsigned char *encode_batch(file_job *job, const mask_stack *masks, uint64_t *offsets) {
    rn_masks_desc desc = {.masks = mask_buffer(masks, true),
                          .offsets = files_buffer((unsigned char *)offsets,
                                                  (masks->count + 1) * sizeof *offsets, false)};
    unsigned char *strings = NULL;
    size_t needed = (masks->width * masks->height / PIXELS_PER_CHARACTER + 1) * masks->count;
    rn_status status = RN_OK;
    for (size_t room = 0; room < needed;) {
        rn_buffer_release(desc.runs);
        free(strings);
        room = needed;
        strings = allocate(room, 1);
        desc.runs = files_buffer(strings, room, false);
        const double start = now_seconds();
        status = rn_masks_encode(&desc, &needed);
        job->report.device_seconds += now_seconds() - start;
    }
    files_check(job, status);
    files_fetch(desc.runs, strings);
    files_fetch(desc.offsets, (unsigned char *)offsets);
    rn_buffer_release(desc.masks);
    rn_buffer_release(desc.runs);
    rn_buffer_release(desc.offsets);
    return strings;
}

/* Of a string's characters, only the backslash means something in JSON. */
static void print_mask(FILE *file, const mask_stack *masks, const unsigned char *string,
                       size_t size) {
    fprintf(file, "{\"segmentation\": {\"size\": [%zu, %zu], \"counts\": \"", masks->height,
            masks->width);
    for (size_t i = 0; i < size; i++) {
        if (string[i] == '\\')
            putc_unlocked('\\', file);
        putc_unlocked(string[i], file);
    }
    fputs("\"}}", file);
}

void coco_write(file_job *job, const array *data) {
    mask_stack all = shape_of(job, data);
    const size_t pixels = all.width * all.height * all.count;
    if (data->size_bytes == pixels)
        check_bytes(job, data);
    else
        all.pixels = narrow_pixels(job, data, pixels);
    fputs("[", job->file);
    for (size_t done = 0; done < all.count;) {
        const mask_stack batch = mask_batch(&all, done);
        uint64_t *offsets = allocate(batch.count + 1, sizeof *offsets);
        unsigned char *strings = encode_batch(job, &batch, offsets);
        for (size_t i = 0; i < batch.count; i++, done++) {
            fputs(done ? ",\n" : "\n", job->file);
            print_mask(job->file, &batch, strings + offsets[i], offsets[i + 1] - offsets[i]);
        }
        free(strings);
        free(offsets);
    }
    if (fputs("\n]\n", job->file) < 0 || ferror(job->file))
        fail_file(job->path);
    if (all.pixels != data->bytes)
        free(all.pixels);
    snprintf(job->report.encoding, sizeof job->report.encoding, "%zu mask%s", all.count,
             all.count == 1 ? "" : "s");
}
