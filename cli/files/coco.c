/* COCO JSON: run-length masks of one size, as an array of masks x rows x columns. */
#include "coco.h"
#include "../fail.h"
#include "progress.h"

enum {
    BATCH_BYTES = 1 << 24
};

mask_stack mask_batch(const mask_stack *all, size_t first) {
    const size_t mask_bytes = all->width * all->height, left = all->count - first;
    const size_t most = BATCH_BYTES / mask_bytes + 1;
    progress_advance(first, all->count);
    return (mask_stack){all->width, all->height, left < most ? left : most,
                        all->pixels + first * mask_bytes};
}

rn_buffer *mask_buffer(const mask_stack *masks, bool is_input) {
    const rn_buffer_desc shape = {RN_U8, .extent = {masks->width, masks->height, masks->count}};
    rn_buffer *bytes =
        files_buffer(masks->pixels, masks->width * masks->height * masks->count, is_input);
    rn_buffer *view = NULL;
    check(rn_buffer_view(bytes, 0, &shape, &view));
    rn_buffer_release(bytes);
    return view;
}

const file_format coco_format = {
    .name = "COCO JSON",
    .extensions = {".json"},
    .first_bytes = "{[ \t\r\n\xef",
    .has_items = true,
    .read = coco_read,
    .write = coco_write,
};
