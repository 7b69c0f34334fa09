/* Creating and describing programs. */
#include "program.h"

bool program_find_slot(cl_program program, cl_device_id device, uint32_t *slot) {
    if (!context_find_slot(program->context, device, slot))
        return false;
    for (uint32_t i = 0; i < program->slot_count; i++)
        if (program->slots[i] == *slot)
            return true;
    return false;
}

cl_int program_check_devices(cl_context context, cl_uint device_count,
                             const cl_device_id *devices) {
    if (!object_is(context, OBJECT_CONTEXT))
        return CL_INVALID_CONTEXT;
    if ((device_count == 0) != (devices == NULL))
        return CL_INVALID_VALUE;
    uint32_t slot;
    for (cl_uint i = 0; i < device_count; i++)
        if (!context_find_slot(context, devices[i], &slot))
            return CL_INVALID_DEVICE;
    return CL_SUCCESS;
}

cl_program program_create(cl_context context, cl_uint device_count, const cl_device_id *devices) {
    cl_program program = object_create(OBJECT_PROGRAM, sizeof *program + context->device_count *
                                                                             sizeof(program_build));
    if (!program)
        return NULL;
    clRetainContext(context);
    program->context = context;
    pthread_mutex_init(&program->lock, NULL);
    for (uint32_t slot = 0; slot < context->device_count; slot++)
        program->builds[slot].status = CL_BUILD_NONE;
    uint32_t slot;
    for (cl_uint i = 0; i < (devices ? device_count : context->device_count); i++)
        if (!program_find_slot(program, devices ? devices[i] : context->devices[i], &slot))
            program->slots[program->slot_count++] = slot;
    return program;
}

rn_program *program_any_executable(cl_program program) {
    for (uint32_t slot = 0; slot < program->context->device_count; slot++)
        if (program->builds[slot].executable)
            return program->builds[slot].executable;
    return NULL;
}

/* Programs often count a string's terminator in its length. */
static size_t piece_length(const char **strings, const size_t *lengths, cl_uint i) {
    return lengths && lengths[i] ? strnlen(strings[i], lengths[i]) : strlen(strings[i]);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode) {
    if (!object_is(context, OBJECT_CONTEXT))
        return object_result(NULL, CL_INVALID_CONTEXT, errcode);
    if (count == 0 || !strings)
        return object_result(NULL, CL_INVALID_VALUE, errcode);
    size_t total_bytes = 1;
    for (cl_uint i = 0; i < count; i++) {
        if (!strings[i])
            return object_result(NULL, CL_INVALID_VALUE, errcode);
        total_bytes = size_add(total_bytes, piece_length(strings, lengths, i));
    }
    char *end = malloc(total_bytes);
    cl_program program = end ? program_create(context, 0, NULL) : NULL;
    if (!program) {
        free(end);
        return object_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);
    }
    program->source = end;
    for (cl_uint i = 0; i < count; i++)
        end = mempcpy(end, strings[i], piece_length(strings, lengths, i));
    *end = '\0';
    return object_result(program, CL_SUCCESS, errcode);
}

static cl_int load_binary(cl_program program, cl_device_id device, const unsigned char *bytes,
                          size_t size_bytes) {
    uint32_t slot;
    if (!bytes || size_bytes == 0 || !program_find_slot(program, device, &slot))
        return CL_INVALID_VALUE;
    binary_free(&program->builds[slot].binary);
    return binary_load(bytes, size_bytes, &program->builds[slot].binary);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices,
                                     const cl_device_id *device_list, const size_t *lengths,
                                     const unsigned char **binaries, cl_int *binary_status,
                                     cl_int *errcode) {
    cl_int error = program_check_devices(context, num_devices, device_list);
    if (!error && (!device_list || !lengths || !binaries))
        error = CL_INVALID_VALUE;
    if (error)
        return object_result(NULL, error, errcode);
    cl_program program = program_create(context, num_devices, device_list);
    if (!program)
        return object_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode);
    for (cl_uint i = 0; i < num_devices; i++) {
        cl_int status = load_binary(program, device_list[i], binaries[i], lengths[i]);
        if (binary_status)
            binary_status[i] = status;
        error = error ? error : status;
    }
    if (error)
        clReleaseProgram(program);
    return object_result(error ? NULL : program, error, errcode);
}

/* No device has a built-in kernel, so any name is wrong. */
cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint num_devices,
                                             const cl_device_id *device_list,
                                             const char *kernel_names, cl_int *errcode) {
    (void)kernel_names;
    cl_int error = program_check_devices(context, num_devices, device_list);
    return object_result(NULL, error ? error : CL_INVALID_VALUE, errcode);
}

cl_int clRetainProgram(cl_program program) {
    return object_retain(program, OBJECT_PROGRAM) ? CL_SUCCESS : CL_INVALID_PROGRAM;
}

cl_int clReleaseProgram(cl_program program) {
    if (!object_is(program, OBJECT_PROGRAM))
        return CL_INVALID_PROGRAM;
    if (!object_drop(&program->object))
        return CL_SUCCESS;
    for (uint32_t slot = 0; slot < program->context->device_count; slot++) {
        program_build *build = &program->builds[slot];
        rn_program_release(build->executable);
        binary_free(&build->binary);
        free(build->options);
        free(build->log);
    }
    clReleaseContext(program->context);
    pthread_mutex_destroy(&program->lock);
    free(program->source);
    free(program);
    return CL_SUCCESS;
}

static const char *kernel_name(rn_program *executable, size_t index) {
    return rn_kernel_describe(rn_program_kernel(executable, index))->name;
}

static cl_int answer_kernel_names(icd_query query, rn_program *executable) {
    size_t count = rn_program_kernel_count(executable), size_bytes = count ? count : 1;
    for (size_t i = 0; i < count; i++)
        size_bytes += strlen(kernel_name(executable, i));
    TRY(query_reserve(query, size_bytes));
    char *end = query.value;
    if (end)
        *end = '\0';
    for (size_t i = 0; end && i < count; i++)
        end = stpcpy(stpcpy(end, i ? ";" : ""), kernel_name(executable, i));
    return CL_SUCCESS;
}

/* The three answers that have an entry for each device. */
static cl_int answer_by_device(icd_query query, cl_program program, cl_program_info name) {
    _Static_assert(sizeof(size_t) == sizeof(void *), "the entries are of one size");
    TRY(query_reserve(query, program->slot_count * sizeof(size_t)));
    for (uint32_t i = 0; query.value && i < program->slot_count; i++) {
        const program_binary *binary = &program->builds[program->slots[i]].binary;
        if (name == CL_PROGRAM_DEVICES)
            ((cl_device_id *)query.value)[i] = program->context->devices[program->slots[i]];
        else if (name == CL_PROGRAM_BINARY_SIZES)
            ((size_t *)query.value)[i] = binary->size_bytes;
        else if (binary->bytes && ((unsigned char **)query.value)[i])
            memcpy(((unsigned char **)query.value)[i], binary->bytes, binary->size_bytes);
    }
    return CL_SUCCESS;
}

static cl_int answer_program(icd_query query, cl_program program, cl_program_info name) {
    rn_program *executable = program_any_executable(program);
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT: return ANSWER(query, cl_uint, program->object.references);
    case CL_PROGRAM_CONTEXT: return ANSWER(query, cl_context, program->context);
    case CL_PROGRAM_NUM_DEVICES: return ANSWER(query, cl_uint, program->slot_count);
    case CL_PROGRAM_SOURCE: return query_string(query, program->source);
    case CL_PROGRAM_DEVICES:
    case CL_PROGRAM_BINARY_SIZES:
    case CL_PROGRAM_BINARIES: return answer_by_device(query, program, name);
    case CL_PROGRAM_NUM_KERNELS:
        return executable ? ANSWER(query, size_t, rn_program_kernel_count(executable))
                          : CL_INVALID_PROGRAM_EXECUTABLE;
    case CL_PROGRAM_KERNEL_NAMES:
        return executable ? answer_kernel_names(query, executable) : CL_INVALID_PROGRAM_EXECUTABLE;
    default: return CL_INVALID_VALUE;
    }
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t size, void *value,
                        size_t *size_ret) {
    if (!object_is(program, OBJECT_PROGRAM))
        return CL_INVALID_PROGRAM;
    pthread_mutex_lock(&program->lock);
    cl_int error = answer_program(query_make(size, value, size_ret), program, name);
    pthread_mutex_unlock(&program->lock);
    return error;
}

static cl_int answer_build(icd_query query, const program_build *build,
                           cl_program_build_info name) {
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS: return ANSWER(query, cl_build_status, build->status);
    case CL_PROGRAM_BUILD_OPTIONS: return query_string(query, build->options);
    case CL_PROGRAM_BUILD_LOG: return query_string(query, build->log);
    case CL_PROGRAM_BINARY_TYPE: return ANSWER(query, cl_program_binary_type, build->binary.type);
    default: return CL_INVALID_VALUE;
    }
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
                             size_t size, void *value, size_t *size_ret) {
    uint32_t slot;
    if (!object_is(program, OBJECT_PROGRAM))
        return CL_INVALID_PROGRAM;
    if (!program_find_slot(program, device, &slot))
        return CL_INVALID_DEVICE;
    pthread_mutex_lock(&program->lock);
    cl_int error = answer_build(query_make(size, value, size_ret), &program->builds[slot], name);
    pthread_mutex_unlock(&program->lock);
    return error;
}
