// Next to no work, for timing a launch itself. launch.comp is the same as a compute shader.
__kernel void launch(__global int *places) {
    int i = get_global_id(0);
    places[i] = i;
}
