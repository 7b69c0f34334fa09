/* OpenCL devices, their queues and events, and the table of functions. */
#include "backends/opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

enum {
    BEST_GROUP_ITEMS = 256,
    MAX_DIMENSIONS = 16,
    /* For the alignment of local memory, the votes of barriers, and the driver's own use. */
    SPARE_LOCAL_BYTES = 256,
};

/* No host address is this high. */
#define FIRST_ADDRESS (UINT64_C(1) << 62)

static uint32_t count_devices(void) {
    const cl_device_id *devices = NULL;
    uint32_t count = 0;
    opencl_list_devices(&devices, &count);
    return count;
}

static rn_status read_extensions(opencl_device *self) {
    size_t size_bytes = 0;
    opencl.clGetDeviceInfo(self->id, CL_DEVICE_EXTENSIONS, 0, NULL, &size_bytes);
    char *names = calloc(size_bytes + 1, 1);
    if (!names)
        return OUT_OF_HOST_MEMORY();
    opencl.clGetDeviceInfo(self->id, CL_DEVICE_EXTENSIONS, size_bytes, names, NULL);
    const uint64_t floats = opencl_device_number(self->id, CL_DEVICE_SINGLE_FP_CONFIG);
    uint32_t lacks = COMPILER_LACKS_SUBGROUPS;
    if (!(floats & CL_FP_DENORM) || !(floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT))
        lacks |= COMPILER_LACKS_IEEE_FLOATS;
    if (!strstr(names, "cl_khr_fp64"))
        lacks |= COMPILER_LACKS_DOUBLE;
    if (!strstr(names, "cl_khr_int64_base_atomics") ||
        !strstr(names, "cl_khr_int64_extended_atomics"))
        lacks |= COMPILER_LACKS_ATOMICS_64;
    self->base.abilities.lacks = lacks;
    self->divides_exactly = floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    self->limits_registers = strstr(names, "cl_nv_compiler_options");
    /* Cached binaries hold the build options, and nothing else of the driver's. */
    self->base.compiler =
        (file_identity){.inode = self->divides_exactly, .size_bytes = self->limits_registers};
    free(names);
    return RN_OK;
}

static void describe(opencl_device *self) {
    cl_device_id id = self->id;
    size_t sizes[MAX_DIMENSIONS] = {0};
    opencl.clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof self->model - 1, self->model, NULL);
    opencl.clGetDeviceInfo(id, CL_DEVICE_VENDOR, sizeof self->vendor - 1, self->vendor, NULL);
    opencl.clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, NULL);
    const uint64_t items =
        least(opencl_device_number(id, CL_DEVICE_MAX_WORK_GROUP_SIZE), COMPILER_MAX_GROUP_ITEMS);
    const uint64_t local_bytes = opencl_device_number(id, CL_DEVICE_LOCAL_MEM_SIZE);
    self->base.target = COMPILER_OPENCL;
    self->base.best_group_items = (uint32_t)least(least(items, sizes[0]), BEST_GROUP_ITEMS);
    self->base.info = (rn_device_info){
        .model = self->model,
        .vendor = self->vendor,
        .target = "opencl-c-1.2",
        .kind = opencl_device_number(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU ? RN_DEVICE_GPU
                                                                              : RN_DEVICE_CPU,
        .compute_units = (uint32_t)opencl_device_number(id, CL_DEVICE_MAX_COMPUTE_UNITS),
        .clock_mhz = (uint32_t)opencl_device_number(id, CL_DEVICE_MAX_CLOCK_FREQUENCY),
        .vector_bytes = 16,
        .max_group_items = (uint32_t)items,
        .max_local_size = {(uint32_t)least(sizes[0], items), (uint32_t)least(sizes[1], items),
                           (uint32_t)least(sizes[2], items)},
        .buffer_align_bytes = (uint32_t)opencl_device_number(id, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8,
        .cache_line_bytes = (uint32_t)opencl_device_number(id, CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE),
        .max_local_bytes = local_bytes - least(local_bytes, SPARE_LOCAL_BYTES),
        .max_buffer_bytes = opencl_device_number(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .memory_bytes = opencl_device_number(id, CL_DEVICE_GLOBAL_MEM_SIZE),
        .cache_bytes = opencl_device_number(id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
    };
}

static rn_status set_up(backend_device *device, uint32_t index) {
    opencl_device *self = opencl_device_of(device);
    const cl_device_id *devices = NULL;
    uint32_t count = 0;
    TRY(opencl_list_devices(&devices, &count));
    if (index >= count)
        return ERROR_SET(RN_ERROR_NO_DEVICE, "there is no device opencl:%u; OpenCL has %u", index,
                         count);
    self->id = devices[index];
    self->next_address = FIRST_ADDRESS;
    describe(self);
    TRY(read_extensions(self));
    const cl_context_properties properties[] = {
        CL_CONTEXT_PLATFORM,
        (cl_context_properties)opencl_device_number(self->id, CL_DEVICE_PLATFORM), 0};
    cl_int result = CL_SUCCESS;
    self->context = opencl.clCreateContext(properties, 1, &self->id, NULL, NULL, &result);
    return opencl_status(result, "create a context");
}

static rn_status open_device(uint32_t index, backend_device **device) {
    return backend_open_zeroed(sizeof(opencl_device), set_up, index, device);
}

static void close_device(backend_device *device) {
    opencl.clReleaseContext(opencl_device_of(device)->context);
    free(device);
}

static rn_status create_queue(backend_device *device, backend_queue **queue) {
    const opencl_device *self = opencl_device_of(device);
    cl_int result = CL_SUCCESS;
    *queue = (backend_queue *)opencl.clCreateCommandQueue(self->context, self->id,
                                                          CL_QUEUE_PROFILING_ENABLE, &result);
    return opencl_status(result, "create a queue");
}

static rn_status finish(backend_device *device, backend_queue *queue) {
    (void)device;
    return opencl_status(opencl.clFinish(opencl_queue_of(queue)), "finish the queue's work");
}

/* It waits, so that no driver is still at work when the process ends. */
static void destroy_queue(backend_device *device, backend_queue *queue) {
    (void)device;
    opencl.clFinish(opencl_queue_of(queue));
    opencl.clReleaseCommandQueue(opencl_queue_of(queue));
}

static cl_event event_of(backend_event *event) {
    return (cl_event)event;
}

/* Another queue may wait for the event only once its own queue is flushed. */
static rn_status record_event(backend_device *device, backend_queue *queue, backend_event **event) {
    (void)device;
    cl_event marker = NULL;
    TRY(opencl_status(opencl.clEnqueueMarkerWithWaitList(opencl_queue_of(queue), 0, NULL, &marker),
                      "record an event"));
    opencl.clFlush(opencl_queue_of(queue));
    *event = (backend_event *)marker;
    return RN_OK;
}

static rn_status queue_wait(backend_device *device, backend_queue *queue, backend_event *event) {
    (void)device;
    return opencl_status(opencl.clEnqueueBarrierWithWaitList(opencl_queue_of(queue), 1,
                                                             &(cl_event){event_of(event)}, NULL),
                         "make a queue wait");
}

static rn_status check_event(backend_device *device, backend_event *event, bool blocks,
                             bool *is_done) {
    (void)device;
    cl_int state = CL_COMPLETE;
    const cl_int result =
        blocks ? opencl.clWaitForEvents(1, &(cl_event){event_of(event)})
               : opencl.clGetEventInfo(event_of(event), CL_EVENT_COMMAND_EXECUTION_STATUS,
                                       sizeof state, &state, NULL);
    *is_done = result == CL_SUCCESS && state == CL_COMPLETE;
    return opencl_status(state < 0 ? state : result, "reach an event");
}

static rn_status read_time(backend_event *event, cl_ulong *time_ns) {
    return opencl_status(opencl.clGetEventProfilingInfo(event_of(event), CL_PROFILING_COMMAND_END,
                                                        sizeof *time_ns, time_ns, NULL),
                         "time an event");
}

static rn_status time_events(backend_device *device, backend_event *start, backend_event *end,
                             int64_t *nanoseconds) {
    (void)device;
    cl_ulong start_ns = 0, end_ns = 0;
    TRY(read_time(start, &start_ns));
    TRY(read_time(end, &end_ns));
    *nanoseconds = (int64_t)(end_ns - start_ns);
    return RN_OK;
}

static void destroy_event(backend_device *device, backend_event *event) {
    (void)device;
    opencl.clReleaseEvent(event_of(event));
}

const backend opencl_backend = {
    .name = "opencl",
    .count_devices = count_devices,
    .open = open_device,
    .close = close_device,
    .create_queue = create_queue,
    .destroy_queue = destroy_queue,
    .finish = finish,
    .record_event = record_event,
    .queue_wait = queue_wait,
    .check_event = check_event,
    .time_events = time_events,
    .destroy_event = destroy_event,
    .allocate = opencl_allocate,
    .pin = opencl_pin,
    .free = opencl_free,
    .copy = opencl_copy,
    .fill = opencl_fill,
    .adjust_variant = opencl_adjust_variant,
    .build = opencl_build,
    .load = opencl_load,
    .unload = opencl_unload,
    .launch = opencl_launch,
};
