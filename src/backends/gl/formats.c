#include "backends/gl/formats.h"

/* clang-format off */
#define NAMED(format) {format, #format}
#define SIZED(suffix) {NAMED(GL_R##suffix), NAMED(GL_RG##suffix), NAMED(GL_RGBA##suffix)}
/* clang-format on */

static const struct {
    struct {
        GLenum value;
        const char *name;
    } internal[3]; /* R, RG and RGBA */
    GLenum type;
} types[] = {
    [RN_CHANNEL_UNORM8] = {SIZED(8), GL_UNSIGNED_BYTE},
    [RN_CHANNEL_UNORM16] = {SIZED(16_EXT), GL_UNSIGNED_SHORT},
    [RN_CHANNEL_SNORM8] = {SIZED(8_SNORM), GL_BYTE},
    [RN_CHANNEL_SNORM16] = {SIZED(16_SNORM_EXT), GL_SHORT},
    [RN_CHANNEL_F16] = {SIZED(16F), GL_HALF_FLOAT},
    [RN_CHANNEL_F32] = {SIZED(32F), GL_FLOAT},
    [RN_CHANNEL_I8] = {SIZED(8I), GL_BYTE},
    [RN_CHANNEL_I16] = {SIZED(16I), GL_SHORT},
    [RN_CHANNEL_I32] = {SIZED(32I), GL_INT},
    [RN_CHANNEL_U8] = {SIZED(8UI), GL_UNSIGNED_BYTE},
    [RN_CHANNEL_U16] = {SIZED(16UI), GL_UNSIGNED_SHORT},
    [RN_CHANNEL_U32] = {SIZED(32UI), GL_UNSIGNED_INT},
};

static bool has_extension(const char *name) {
    return gl_has_extension((const char *)gl.glGetString(GL_EXTENSIONS), name);
}

static bool is_normalized_16(rn_channel_type type) {
    return type == RN_CHANNEL_UNORM16 || type == RN_CHANNEL_SNORM16;
}

/* OpenGL ES 3.1 has images of four channels, and of one with 32 bits. */
static GLenum image_format(const rn_texture_info *info) {
    if (is_normalized_16(info->type) || info->order == RN_ORDER_RG)
        return 0;
    switch (info->texel_bytes) {
    case 4: return GL_R32UI;
    case 8: return GL_RGBA16UI;
    case 16: return GL_RGBA32UI;
    default: return 0;
    }
}

rn_status gl_find_format(const rn_texture_info *info, gl_format *format) {
    static const GLenum layouts[2][3] = {{GL_RED, GL_RG, GL_RGBA},
                                         {GL_RED_INTEGER, GL_RG_INTEGER, GL_RGBA_INTEGER}};
    if (info->order != RN_ORDER_R && info->order != RN_ORDER_RG && info->order != RN_ORDER_RGBA)
        return ERROR_SET(RN_ERROR_UNSUPPORTED,
                         "a texture of OpenGL ES has the channel order R, RG or RGBA");
    if (is_normalized_16(info->type) && !has_extension("GL_EXT_texture_norm16"))
        return ERROR_SET(RN_ERROR_UNSUPPORTED,
                         "normalised channels of 16 bits need GL_EXT_texture_norm16");
    const int order = info->order == RN_ORDER_R ? 0 : info->order == RN_ORDER_RG ? 1 : 2;
    const bool is_integer = info->type >= RN_CHANNEL_I8;
    *format = (gl_format){
        types[info->type].internal[order].value,
        types[info->type].internal[order].name,
        layouts[is_integer][order],
        types[info->type].type,
        image_format(info),
        info->type == RN_CHANNEL_F32 ? has_extension("GL_OES_texture_float_linear") : !is_integer};
    return RN_OK;
}
