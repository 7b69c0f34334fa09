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
    rn_param_info retyped;       /* what `param` points at for a CUDA vector of three */
    const char *value;           /* from NAME=VALUE, or null */
    const output_option *output; /* from --out, or null */
    const part_option *part;     /* from --part, or null */
    array data;                  /* as files hold it; no bytes if it starts as zeros */
    array_shape elements;        /* without the axis of components, channels or a struct's bytes */
    array padded; /* the data with three components widened to four, if it has three */
    rn_arg arg;
} binding;

typedef struct binding_list {
    binding *items; /* the parameters in order, then the CUDA variables that the kernel uses */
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

/* CUDA's float3 and its like are structs to the library, as they have no padding. Returns such a
 * parameter as a vector, in `retyped`, and any other as it is. */
const rn_param_info *buffer_recognise_vector(const rn_param_info *param, rn_param_info *retyped);

/* Whether the parameter has three components in the room of four. */
bool buffer_is_padded(const rn_param_info *param);

/* Reads the file that `value` names. */
void binding_read_input(binding *self);

/* Checks `data` against the parameter's type, and sets `elements`. */
void buffer_take_input(binding *self);
void texture_take_input(binding *self);

/* These set `elements`, and the type and shape of `data`. `model` is the first input texture, else
 * the first input; it may be null if the output has a shape. */
void buffer_take_shape(binding *self, array_shape elements);
void texture_take_zeros(binding *self, const binding *model);

void buffer_create(binding *self, rn_device *device);
void texture_create(binding *self, rn_device *device);

/* Does all three steps for a variable, whose buffer is the program's. */
void variable_take(binding *self, rn_program *program);

/* The first contents as the device holds them, or null for zeros. */
const unsigned char *binding_device_bytes(const binding *self);

#endif
