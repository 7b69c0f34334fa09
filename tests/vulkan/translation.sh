#!/bin/sh
# Checks with Khronos's own tools that translated shaders stand alone.
# Usage: translation.sh RUNNEL FILE
set -eu
runnel=$1 file=$2
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

"$runnel" translate "$file" --to glsl -o "$folder/all.comp"
head -n 5 "$folder/all.comp" | grep -q 'Define kernel_.* to compile it'
for kernel in add_one pick_field; do
    glslangValidator --quiet --target-env vulkan1.2 "-Dkernel_$kernel" "$folder/all.comp" -o "$folder/own.spv"
    spirv-val --target-env vulkan1.2 "$folder/own.spv"
    "$runnel" translate "$file" $kernel --to spirv -o "$folder/runnel.spv"
    spirv-val --target-env vulkan1.2 "$folder/runnel.spv"
done
"$runnel" translate "$file" add_one --to glsl | grep -q ' 8  int\* from: the buffer.s device address'
"$runnel" translate "$file" add_one --to glsl | grep -q 'bytes of push constants'
"$runnel" translate "$file" pick_field --to glsl | grep -q 'bytes of a uniform buffer'
"$runnel" translate "$file" --to spirv -o "$folder/none.spv" 2>&1 | grep -q 'holds one kernel'
