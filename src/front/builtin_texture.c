/* Rules for images, which are all calls of the library's texture functions. */
#include "front/builtin.h"

static const char *shape_name(const builtin_call *c) {
    static const char *const names[] = {
        [KERNEL_TEXTURE_1D] = "1d",
        [KERNEL_TEXTURE_1D_BUFFER] = "1d",
        [KERNEL_TEXTURE_1D_ARRAY] = "1d_array",
        [KERNEL_TEXTURE_2D] = "2d",
        [KERNEL_TEXTURE_2D_ARRAY] = "2d_array",
        [KERNEL_TEXTURE_3D] = "3d",
    };
    return names[c->e->operands[0]->type->shape];
}

static const char *texel_name(scalar s) {
    return scalar_is_float(s) ? "f" : scalars[s].is_signed ? "i" : "ui";
}

ir_list builtin_read_image(const builtin_call *c) {
    scalar s = c->generic->scalar;
    const char *name = arena_printf(c->l->memory, "texture_read%s_%s_%s", texel_name(s),
                                    shape_name(c), scalars[c->e->operands[2]->type->scalar].suffix);
    ir_list texel = lower_library_call(c->l, name, lower_join(c->l, c->args, c->e->count),
                                       scalars[scalar_working(s)].kind, 4);
    for (uint32_t i = 0; i < texel.count; i++)
        texel.items[i] = scalar_convert(c->l, texel.items[i], scalar_working(s), s);
    return texel;
}

ir_list builtin_write_image(const builtin_call *c) {
    scalar s = c->generic->scalar;
    ir_list args = lower_join(c->l, c->args, c->e->count);
    for (uint32_t i = args.count - 4; i < args.count; i++)
        args.items[i] = scalar_convert(c->l, args.items[i], s, scalar_working(s));
    const char *name =
        arena_printf(c->l->memory, "texture_write%s_%s", texel_name(s), shape_name(c));
    return lower_library_call(c->l, name, args, IR_VOID, 0);
}

ir_list builtin_surface(const builtin_call *c) {
    const char *name = arena_printf(c->l->memory, "texture%s", c->name->entry->name + 1);
    return lower_library_call(c->l, name, lower_join(c->l, c->args, c->e->count), IR_I32,
                              c->e->type->kind != TYPE_VOID);
}

static ir_node *ask(const builtin_call *c, const char *what) {
    const char *name = arena_printf(c->l->memory, "texture_%s", what);
    return lower_library_call(c->l, name, c->args[0], IR_I32, 1).items[0];
}

/* The code says that the library has a function for each shape. */
ir_list builtin_image_query(const builtin_call *c) {
    const char *what = c->name->entry->name + strlen("get_image_");
    if (c->code)
        what = arena_printf(c->l->memory, "%s_%s", what, shape_name(c));
    return lower_single(c->l, ir_resize(c->b, lower_kind(c->e->type), ask(c, what), false));
}

ir_list builtin_image_dim(const builtin_call *c) {
    static const char *const axes[] = {"width", "height", "depth"};
    ir_list result = builtin_result(c);
    for (uint32_t i = 0; i < result.count; i++)
        result.items[i] = i < COUNT_OF(axes) ? ask(c, axes[i]) : ir_int(c->b, IR_I32, 0);
    return result;
}
