/* What the runtime needs to compare compute and fragment shaders. */
#include "backends/gl/mirror.h"

typedef struct move_job {
    gl_job job;
    gl_memory *memory;
} move_job;

static void use_all(gl_device *self, gl_memory *memory, gl_side side, gl_access access) {
    gl_memory_use(self, memory, (gl_use){side, access, GL_USER_HOST, 0, memory->size_bytes});
}

static rn_status update_each_side(gl_device *self, gl_job *job) {
    use_all(self, ((move_job *)job)->memory, GL_SIDE_TEXTURE, GL_ACCESS_UPDATE);
    use_all(self, ((move_job *)job)->memory, GL_SIDE_BUFFER, GL_ACCESS_UPDATE);
    return RN_OK;
}

static rn_status move_both_ways(backend_device *device, const backend_memory *memory) {
    return gl_run(
        device,
        &(move_job){{update_each_side, .action = "move a stream"}, gl_memory_of(memory)}.job);
}

static rn_status keep_buffer(gl_device *self, gl_job *job) {
    gl_memory *memory = ((move_job *)job)->memory;
    use_all(self, memory, GL_SIDE_BUFFER, GL_ACCESS_READ);
    if (gl_succeeded(self))
        gl_memory_drop_textures(memory);
    return RN_OK;
}

static rn_status drop_texture(backend_device *device, const backend_memory *memory) {
    return gl_run(device,
                  &(move_job){{keep_buffer, .action = "move a stream"}, gl_memory_of(memory)}.job);
}

static uint64_t bytes_to_move(const backend_memory *memory, rn_mode mode, bool is_output) {
    const gl_memory *own = gl_memory_of(memory);
    return (is_output
                ? own->output_toll
                : own->input_toll)[mode == RN_MODE_FRAGMENT ? GL_SIDE_TEXTURE : GL_SIDE_BUFFER];
}

const backend_modes gl_modes = {move_both_ways, drop_texture, bytes_to_move};
