/* One kernel parameter and what the command line gives it.
 *
 * A buffer's or texture's data goes through three steps, which binding_buffer.c and
 * binding_texture.c each implement: take the form of an input or of zeros; create the device's
 * object; read it back. */
#ifndef RUNNEL_CLI_BINDING_H
#define RUNNEL_CLI_BINDING_H

#include "options.h"

#include <runnel/launch.h>

typedef struct binding {
    const rn_param_info *param;
    const char *value;           /* from NAME=VALUE, or null */
    const output_option *output; /* from --out, or null */
    array data;                  /* as files hold it; no bytes if it starts as zeros */
    array_shape elements;        /* without the axis of components, channels or a struct's bytes */
    array padded; /* the data with three components widened to four, if it has three */
    rn_arg arg;
    bool is_variable; /* of a CUDA program; the command line need not name it */
} binding;

typedef struct binding_list {
    binding *items; /* in the order of the parameters, and then the variables */
    size_t count, param_count;
} binding_list;

/* Matches the command line with the kernel's parameters, reads the inputs, and creates the
 * arguments. Fails here, not after the run, if an output's format cannot hold it. */
void bindings_create(binding_list *list, const options *given, rn_device *device,
                     rn_program *program, const rn_kernel *kernel);
void bindings_free(binding_list *list);

/* Writes every output file, or none. */
void bindings_save(const binding_list *list);

/* Gives whatever the kernel can both write and read its first contents again. */
void bindings_reset(const binding_list *list);

/* The rest is for the binding files alone. */

/* Checks `data` against the parameter's type, and sets `elements`. */
void buffer_take_input(binding *self);
void texture_take_input(binding *self);

/* Sets `data` and `elements`. `model` is the first input, or for a texture the first input texture
 * if there is one; it may be null if the output has a shape. */
void buffer_take_zeros(binding *self, const binding *model);
void texture_take_zeros(binding *self, const binding *model);

void buffer_create(binding *self, rn_device *device);
void texture_create(binding *self, rn_device *device);

void variable_take_zeros(binding *self, rn_program *program);
/* Moves what buffer_create() made into the program's own buffer. */
void variable_adopt(binding *self, rn_program *program);

/* The first contents as the device holds them, or null for zeros. */
const unsigned char *binding_device_bytes(const binding *self);

#endif
