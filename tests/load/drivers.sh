#!/usr/bin/env bash
# Drivers that are no library, or have no functions. Usage: drivers.sh RUNNEL KERNELS
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
unset RUNNEL_DEVICE
echo 'not a library' >"$folder/damaged"
echo 'int nothing;' | cc -shared -xc - -o "$folder/empty"
run=("$1" run "$2" count_up --out "values=$folder/values.npy:8" --global 8 step=1)
export LD_LIBRARY_PATH=$folder${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

declare -A drivers=([cuda]=libcuda [vulkan]=libvulkan [gl]=libEGL [opencl]=libOpenCL)
for kind in damaged empty; do
    for device in "${!drivers[@]}"; do
        ln -sf $kind "$folder/${drivers[$device]}.so.1"
    done
    for device in "${!drivers[@]}"; do
        status=0
        "${run[@]}" --device "$device" 2>"$folder/message" || status=$?
        cat "$folder/message"
        [ $status = 3 ]
        grep -qiE "${drivers[$device]#lib}" "$folder/message"
    done
    "${run[@]}" # on the CPU
    rm "$folder/values.npy"
done
