/* `runnel devices`: lists the devices, as text or as JSON. */
#include "commands.h"
#include "fail.h"

#include <cJSON.h>
#include <err.h>
#include <stdio.h>

enum {
    MAX_DEVICES = 256
};

static const struct {
    rn_feature bit;
    const char *name;
} features[] = {
    {RN_FEATURE_DOUBLE, "double"},
    {RN_FEATURE_HALF, "half"},
    {RN_FEATURE_ATOMICS_64, "atomics_64"},
    {RN_FEATURE_SUBGROUPS, "subgroups"},
    {RN_FEATURE_TEXTURES, "textures"},
    {RN_FEATURE_PRINTF, "printf"},
    {RN_FEATURE_ADDRESSES, "addresses"},
    {RN_FEATURE_WRAP_HOST, "wrap_host"},
    {RN_FEATURE_HOST_MEMORY, "host_memory"},
    {RN_FEATURE_IEEE_FLOATS, "ieee_floats"},
    {RN_FEATURE_FILTER_HARDWARE, "filter_hardware"},
    {RN_FEATURE_COMPUTE, "compute"},
    {RN_FEATURE_FRAGMENT, "fragment"},
};

static cJSON *describe_as_json(const rn_device *device) {
    const rn_device_info *info = rn_device_describe(device);
    cJSON *object = cJSON_CreateObject();
#define ADD_TEXT(field) cJSON_AddStringToObject(object, #field, info->field)
#define ADD_NUMBER(field) cJSON_AddNumberToObject(object, #field, (double)info->field)
    ADD_TEXT(name);
    ADD_TEXT(backend);
    ADD_TEXT(model);
    ADD_TEXT(vendor);
    ADD_TEXT(target);
    cJSON_AddStringToObject(object, "kind", info->kind == RN_DEVICE_CPU ? "cpu" : "gpu");
    ADD_NUMBER(compute_units);
    ADD_NUMBER(vector_bytes);
    ADD_NUMBER(subgroup_items);
    ADD_NUMBER(memory_bytes);
    ADD_NUMBER(max_buffer_bytes);
    ADD_NUMBER(max_local_bytes);
    ADD_NUMBER(max_argument_bytes);
    ADD_NUMBER(max_group_items);
    ADD_NUMBER(max_texture_extent);
    cJSON *widths = cJSON_AddObjectToObject(object, "preferred_width");
    for (rn_scalar scalar = RN_I8; scalar <= RN_F64; scalar++)
        cJSON_AddNumberToObject(widths, rn_scalar_name(scalar),
                                rn_device_preferred_width(device, scalar));
    cJSON *names = cJSON_AddArrayToObject(object, "features");
    for (size_t i = 0; i < sizeof features / sizeof *features; i++)
        if (info->features & features[i].bit)
            cJSON_AddItemToArray(names, cJSON_CreateString(features[i].name));
    return object;
}

static void describe_as_text(const rn_device_info *info) {
    printf("%-8s %s (%s, %u %s, %.1f GiB)\n", info->name, info->model, info->target,
           info->compute_units, info->kind == RN_DEVICE_CPU ? "threads" : "compute units",
           (double)info->memory_bytes / (1 << 30));
}

void command_devices(const options *given) {
    rn_device_name names[MAX_DEVICES];
    size_t count = rn_device_list(names, MAX_DEVICES);
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < count && i < MAX_DEVICES; i++) {
        rn_device *device = NULL;
        if (rn_device_open(names[i].text, &device) != RN_OK)
            warnx("%s: %s", names[i].text, rn_error_message());
        else if (given->wants_json)
            cJSON_AddItemToArray(list, describe_as_json(device));
        else
            describe_as_text(rn_device_describe(device));
        rn_device_release(device);
    }
    if (given->wants_json) {
        char *text = cJSON_Print(list);
        if (!text)
            fail("out of memory");
        puts(text);
        cJSON_free(text);
    }
    cJSON_Delete(list);
}
