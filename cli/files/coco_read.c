/* Reads the masks of a COCO data set, a list of results, or bare {"size", "counts"} objects. */
#include "../fail.h"
#include "../stopwatch.h"
#include "coco.h"

#include <cJSON.h>
#include <runnel/rle.h>
#include <stdlib.h>
#include <string.h>

/* The chosen annotations, of which the first is number `first_index` in the file. */
typedef struct selection {
    const cJSON *first;
    size_t first_index, count;
} selection;

static const cJSON *member(const cJSON *object, const char *name) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, name) : NULL;
}

static const cJSON *mask_of(const cJSON *annotation) {
    const cJSON *segmentation = member(annotation, "segmentation");
    return segmentation ? segmentation : annotation;
}

static const cJSON *counts_of(const cJSON *annotation) {
    return member(mask_of(annotation), "counts");
}

static bool is_polygon(const cJSON *annotation) {
    return cJSON_IsArray(member(annotation, "segmentation"));
}

static bool is_whole(const cJSON *number, double least, double most) {
    return cJSON_IsNumber(number) && number->valuedouble >= least && number->valuedouble <= most &&
           number->valuedouble == (double)(uint32_t)number->valuedouble;
}

static selection select_annotations(const file_job *job, const cJSON *root) {
    const cJSON *list = cJSON_IsArray(root) ? root : member(root, "annotations");
    selection chosen = {root, 0, 1};
    if (cJSON_IsArray(list))
        chosen = (selection){list->child, 0, (size_t)cJSON_GetArraySize(list)};
    if (!chosen.count)
        fail("%s: the file has no masks", job->path);
    if (!job->options.has_index)
        return chosen;
    if (job->options.index >= chosen.count)
        fail("%s: --index %zu is past the last of %zu annotations", job->path, job->options.index,
             chosen.count);
    for (chosen.count = 1; chosen.first_index < job->options.index; chosen.first_index++)
        chosen.first = chosen.first->next;
    return chosen;
}

static void refuse_polygons(const file_job *job, selection chosen) {
    size_t polygons = 0, first_other = SIZE_MAX;
    const cJSON *annotation = chosen.first;
    for (size_t i = 0; i < chosen.count; i++, annotation = annotation->next) {
        polygons += is_polygon(annotation);
        first_other = !is_polygon(annotation) && i < first_other ? i : first_other;
    }
    if (polygons && chosen.count == 1)
        fail("%s: annotation %zu is a polygon, and only run-length masks are read", job->path,
             chosen.first_index);
    if (polygons == chosen.count)
        fail("%s: all %zu annotations are polygons, and only run-length masks are read", job->path,
             polygons);
    if (polygons)
        fail("%s: %zu of %zu annotations are polygons, and only run-length masks are read; choose "
             "one, such as --index %zu",
             job->path, polygons, chosen.count, first_other);
}

static mask_stack size_of(const file_job *job, const cJSON *annotation, size_t index) {
    const cJSON *size = member(mask_of(annotation), "size"), *counts = counts_of(annotation);
    if (!cJSON_IsString(counts) && !cJSON_IsArray(counts))
        fail("%s: annotation %zu has no run-length mask: \"counts\" is no string or list",
             job->path, index);
    const cJSON *height = cJSON_GetArrayItem(size, 0), *width = cJSON_GetArrayItem(size, 1);
    if (cJSON_GetArraySize(size) != 2 || !is_whole(height, 1, INT32_MAX) ||
        !is_whole(width, 1, INT32_MAX / height->valuedouble))
        fail("%s: annotation %zu: \"size\" is not [height, width] of 1 to 2^31 - 1 pixels",
             job->path, index);
    return (mask_stack){.width = (size_t)width->valuedouble, .height = (size_t)height->valuedouble};
}

static mask_stack common_size(const file_job *job, selection chosen) {
    mask_stack all = size_of(job, chosen.first, chosen.first_index);
    const cJSON *annotation = chosen.first;
    for (; all.count < chosen.count; all.count++, annotation = annotation->next) {
        const mask_stack own = size_of(job, annotation, chosen.first_index + all.count);
        if (own.width != all.width || own.height != all.height)
            fail("%s: the masks have mixed sizes: annotation 0 is %zux%zu and %zu is %zux%zu; "
                 "choose "
                 "one with --index",
                 job->path, all.height, all.width, all.count, own.height, own.width);
    }
    return all;
}

static void copy_list(const file_job *job, const cJSON *list, size_t index, uint32_t *to) {
    for (const cJSON *count = list->child; count; count = count->next) {
        if (!is_whole(count, 0, UINT32_MAX))
            fail("%s: annotation %zu has a count that is negative, too large or no whole number",
                 job->path, index);
        *to++ = (uint32_t)count->valuedouble;
    }
}

/* Cuts the batch short where strings and lists alternate. Gives its `runs`, for free(). */
static unsigned char *gather_runs(const file_job *job, selection *batch, uint64_t *offsets,
                                  size_t *size_bytes) {
    const bool are_strings = cJSON_IsString(counts_of(batch->first));
    const cJSON *annotation = batch->first;
    size_t count = 0;
    for (; count < batch->count; count++, annotation = annotation->next) {
        const cJSON *counts = counts_of(annotation);
        if ((bool)cJSON_IsString(counts) != are_strings)
            break;
        offsets[count + 1] = offsets[count] + (are_strings ? strlen(counts->valuestring)
                                                           : (size_t)cJSON_GetArraySize(counts));
    }
    batch->count = count;
    *size_bytes = offsets[count] * (are_strings ? 1 : sizeof(uint32_t));
    unsigned char *runs = allocate(*size_bytes, 1);
    annotation = batch->first;
    for (size_t i = 0; i < count; i++, annotation = annotation->next) {
        if (are_strings)
            memcpy(runs + offsets[i], counts_of(annotation)->valuestring,
                   offsets[i + 1] - offsets[i]);
        else
            copy_list(job, counts_of(annotation), batch->first_index + i,
                      (uint32_t *)runs + offsets[i]);
    }
    return runs;
}

/* Gives how many masks it took. */
static size_t decode_batch(file_job *job, selection batch, mask_stack masks) {
    uint64_t *offsets = allocate(masks.count + 1, sizeof *offsets);
    size_t runs_bytes = 0;
    batch.count = masks.count;
    unsigned char *runs = gather_runs(job, &batch, offsets, &runs_bytes);
    masks.count = batch.count;
    const rn_masks_desc desc = {
        .masks = mask_buffer(&masks, false),
        .form = cJSON_IsString(counts_of(batch.first)) ? RN_MASK_STRING : RN_MASK_LIST,
        .runs = files_buffer(runs, runs_bytes, true),
        .offsets =
            files_buffer((unsigned char *)offsets, (masks.count + 1) * sizeof *offsets, true)};
    const double start = now_seconds();
    const rn_status status = rn_masks_decode(&desc);
    job->report.device_seconds += now_seconds() - start;
    if (status == RN_ERROR_DATA && batch.first_index)
        fail("%s: counting from annotation %zu, %s", job->path, batch.first_index,
             rn_error_message());
    files_check(job, status);
    files_fetch(desc.masks, masks.pixels);
    rn_buffer_release(desc.masks);
    rn_buffer_release(desc.runs);
    rn_buffer_release(desc.offsets);
    free(runs);
    free(offsets);
    return masks.count;
}

static cJSON *parse(const file_job *job) {
    size_t size_bytes = 0;
    char *text = (char *)file_read_rest(job, &size_bytes);
    const char *end = text;
    cJSON *root = cJSON_ParseWithLengthOpts(text, size_bytes + 1, &end, true);
    if (!root)
        fail("%s: the JSON is invalid or truncated at byte %td", job->path, end - text);
    free(text);
    return root;
}

array coco_read(file_job *job) {
    cJSON *root = parse(job);
    selection chosen = select_annotations(job, root);
    refuse_polygons(job, chosen);
    mask_stack all = common_size(job, chosen);
    array masks = {.scalar = RN_U8,
                   .shape = job->options.has_index
                                ? image_shape(all.height, all.width, 1)
                                : (array_shape){3, {all.count, all.height, all.width}},
                   .is_mask = true};
    array_allocate(&masks);
    all.pixels = masks.bytes;
    for (size_t done = 0; done < all.count;) {
        const size_t end = done + decode_batch(job, chosen, mask_batch(&all, done));
        for (; done < end; done++, chosen.first_index++)
            chosen.first = chosen.first->next;
    }
    cJSON_Delete(root);
    snprintf(job->report.encoding, sizeof job->report.encoding, "%zu mask%s", all.count,
             all.count == 1 ? "" : "s");
    return masks;
}
