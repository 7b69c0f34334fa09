/* What a back end can build from its other entries. */
#include "backends/backend.h"

#include <stdlib.h>

rn_status backend_open_zeroed(size_t size_bytes, rn_status (*set_up)(backend_device *, uint32_t),
                              uint32_t index, backend_device **device) {
    backend_device *made = calloc(1, size_bytes);
    const rn_status status = made ? set_up(made, index) : OUT_OF_HOST_MEMORY();
    if (status == RN_OK)
        *device = made;
    else
        free(made);
    return status;
}

rn_status backend_fill_by_copies(const backend *api, backend_device *device, backend_queue *queue,
                                 const backend_place *to, size_t size_bytes,
                                 const unsigned char *pattern, size_t pattern_bytes) {
    const union {
        const unsigned char *given;
        unsigned char *only_read;
    } host = {pattern};
    TRY(api->copy(device, queue, to, &(backend_place){.host = host.only_read},
                  (size_t[]){pattern_bytes, 1, 1}));
    TRY(api->finish(device, queue)); /* `pattern` is only borrowed */
    for (size_t done = pattern_bytes; done < size_bytes; done *= 2) {
        backend_place rest = *to;
        rest.layout.offset_bytes += done;
        TRY(api->copy(device, queue, &rest, to, (size_t[]){least(done, size_bytes - done), 1, 1}));
    }
    return RN_OK;
}
