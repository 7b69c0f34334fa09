/* A program that uses OpenGL itself. */
#include "gl/fixture.h"

#include <EGL/egl.h>
#include <GLES3/gl31.h>
#include <stdlib.h>
#include <string.h>

static GLuint bind_buffer(GLenum target, GLuint binding, const void *bytes, size_t size_bytes) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBufferBase(target, binding, buffer);
    glBufferData(target, (GLsizeiptr)size_bytes, bytes, GL_DYNAMIC_READ);
    return buffer;
}

static void expect_bound_bytes(GLenum target, const void *expected, size_t size_bytes) {
    const void *bytes = glMapBufferRange(target, 0, (GLsizeiptr)size_bytes, GL_MAP_READ_BIT);
    assert_non_null(bytes);
    assert_memory_equal(bytes, expected, size_bytes);
    glUnmapBuffer(target);
}

static void the_callers_context_stays_current(void **state) {
    (void)state;
    EGLContext context = eglGetCurrentContext();
    const GLuint own = bind_buffer(GL_UNIFORM_BUFFER, 0, "mine", 4);
    glEnable(GL_NONE); /* leaves an error for the caller to find */

    rn_device *device = NULL;
    assert_true(rn_device_count("gl") > 0);
    ASSERT_OK(rn_device_open("gl", &device));
    rn_program *program = fixture_load(device, "kernels.cl");
    rn_kernel *kernel = NULL;
    rn_buffer *pixels = NULL;
    ASSERT_OK(rn_program_find_kernel(program, "brighten", &kernel));
    ASSERT_OK(rn_buffer_create(device, &(rn_buffer_desc){RN_U8, .extent = {3}}, &pixels));
    ASSERT_OK(RN_RUN(kernel, pixels, 40, pixels));
    assert_ptr_equal(eglGetCurrentContext(), context);
    fixture_expect_bytes(pixels, (uint8_t[]){40, 40, 40});
    rn_buffer_release(pixels);
    rn_program_release(program);
    rn_device_release(device);

    assert_ptr_equal(eglGetCurrentContext(), context);
    assert_int_equal(glGetError(), GL_INVALID_ENUM);
    GLint bound = 0;
    glGetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, 0, &bound);
    assert_int_equal(bound, own);
    expect_bound_bytes(GL_UNIFORM_BUFFER, "mine", 4);
}

/* Writes a field where the line of the shader's opening comment that has `phrase` says. */
static void set_field(unsigned char *block, const char *shader, const char *phrase,
                      uint64_t value) {
    const char *line = strstr(shader, phrase);
    if (!line)
        test_fail("the shader lacks \"%s\":\n%s", phrase, shader);
    while (line[-1] != '*')
        line--;
    char *rest = NULL;
    const size_t offset_bytes = strtoul(line, &rest, 10), size_bytes = strtoul(rest, NULL, 10);
    assert_in_range(size_bytes, 1, sizeof value);
    memcpy(block + offset_bytes, &value, size_bytes);
}

static void a_translation_runs_as_its_comment_says(void **state) {
    (void)state;
    if (!fixture_has(RN_FEATURE_COMPUTE))
        skip();
    char *shader = NULL;
    ASSERT_OK(rn_program_translate(fixture_program, "brighten", "glsl-es", &shader));
    const GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &(const char *){shader});
    const uint64_t image =
        bind_buffer(GL_SHADER_STORAGE_BUFFER, 0, (uint8_t[16]){1, 2, 250, 4}, 16);
    const uint64_t result = bind_buffer(GL_SHADER_STORAGE_BUFFER, 1, (uint8_t[16]){0}, 16);
    unsigned char block[256] = {0};
    set_field(block, shader, "image: an address in the storage buffer at binding 0", image << 32);
    set_field(block, shader, "result: an address in the storage buffer at binding 1",
              result << 32 | 3);
    set_field(block, shader, "amount: the value", 40);
    set_field(block, shader, "end.x:", 3);
    set_field(block, shader, "end.y:", 1);
    set_field(block, shader, "end.z:", 1);
    rn_text_free(shader);
    bind_buffer(GL_UNIFORM_BUFFER, 0, block, sizeof block);
    glUseProgram(program);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    expect_bound_bytes(GL_SHADER_STORAGE_BUFFER, (uint8_t[16]){0, 0, 0, 41, 42, 255}, 16);
}

static void attach_shader(GLuint program, GLenum stage, const char *source) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static GLuint bind_stream(const uint8_t bytes[32]) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32UI, 2, 1, 0, GL_RGBA_INTEGER, GL_UNSIGNED_INT, bytes);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

static void a_fragment_shader_draws_as_its_comment_says(void **state) {
    (void)state;
    char *shader = NULL;
    ASSERT_OK(rn_program_translate(fixture_program, "brighten", "fragment", &shader));
    const GLuint program = glCreateProgram();
    attach_shader(program, GL_FRAGMENT_SHADER, shader);
    attach_shader(program, GL_VERTEX_SHADER,
                  "#version 300 es\n"
                  "void main() {"
                  "    gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1);"
                  "}");
    glLinkProgram(program);
    glUseProgram(program);
    unsigned char block[256] = {0};
    assert_non_null(strstr(shader, "location 0: the stream result"));
    set_field(block, shader, "image: an address in the texture rn_inputs[0]", 0);
    set_field(block, shader, "amount: the value", 40);
    set_field(block, shader, "end.x:", 32);
    rn_text_free(shader);
    bind_buffer(GL_UNIFORM_BUFFER, 0, block, sizeof block);

    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, bind_stream(NULL),
                           0);
    bind_stream((uint8_t[32]){1, [17] = 250});
    glViewport(0, 0, 2, 1);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    uint8_t result[32], expected[32];
    glReadPixels(0, 0, 2, 1, GL_RGBA_INTEGER, GL_UNSIGNED_INT, result);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    memset(expected, 40, sizeof expected);
    expected[0] = 41;
    expected[17] = 255;
    assert_memory_equal(result, expected, sizeof expected);
}

int run_caller_tests(void) {
    const struct CMUnitTest caller[] = {
        cmocka_unit_test(the_callers_context_stays_current),
        cmocka_unit_test(a_translation_runs_as_its_comment_says),
        cmocka_unit_test(a_fragment_shader_draws_as_its_comment_says),
    };
    return cmocka_run_group_tests(caller, fixture_make_context, fixture_destroy_context);
}
