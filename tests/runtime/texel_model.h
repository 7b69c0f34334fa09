/* Textures in plain C and double precision, after OpenCL 1.2's chapter 8. */
#ifndef RUNNEL_TESTS_RUNTIME_TEXEL_MODEL_H
#define RUNNEL_TESTS_RUNTIME_TEXEL_MODEL_H

#include <runnel/runnel.h>

typedef enum texel_class {
    CLASS_FLOAT,
    CLASS_SIGNED,
    CLASS_UNSIGNED,
} texel_class;

typedef struct texel_model {
    rn_texture_info info;
    unsigned char *bytes; /* packed */
} texel_model;

texel_class model_class(rn_channel_type type);

/* The axes that are filtered. A layer's axis follows them. */
int model_axes(rn_texture_shape shape);

void model_sample(const texel_model *model, rn_sampler sampler, const float at[4], double rgba[4]);

/* Outside the texture it does nothing. */
void model_write(texel_model *model, const int32_t at[4], const rn_color *color);

#endif
