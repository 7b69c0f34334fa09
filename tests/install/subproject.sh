#!/usr/bin/env bash
# Builds Runnel through FetchContent, where there is no C++ compiler and no header of a GPU's API.
. "$(dirname "$0")/common.sh"

mkdir origin
cp -r "$checkout"/{CMakeLists.txt,bench,cli,cmake,examples,include,src,tests} origin
git -C origin init --quiet --initial-branch main
git -C origin add .
git -C origin -c user.name=test -c user.email=test -c commit.gpgsign=false commit --quiet -m Runnel

export CXX=/nonexistent CFLAGS=-O0
echo "== The whole tree configures without C++"
cmake -S origin -B whole -G Ninja >/dev/null

# CMake finds no headers, and the compiler stops at those that it would have found.
for header in CL/cl.h CL/cl_icd.h EGL/egl.h GLES3/gl32.h spirv/unified1/spirv.h vulkan/vulkan_core.h \
    glslang/Include/glslang_c_interface.h; do
    mkdir -p "absent/$(dirname $header)"
    echo '#error this header is absent' >absent/$header
done
export CPATH=$folder/absent
bare=(-G Ninja -DCMAKE_FIND_ROOT_PATH="$folder/nowhere" -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY)

echo "== Alone, it configures and says what it leaves out"
cmake -S origin -B alone "${bare[@]}" | tee said
for part in "vulkan back end" "gl back end" "opencl back end" "OpenCL driver"; do
    grep -q "leaves out the $part, for lack of .*\.h" said
done
refuses 1 "RUNNEL_GL asks for the gl back end" cmake alone -DRUNNEL_GL=ON

echo "== As a subproject"
{ documented "installing.md/with-cmake.2"; documented "installing.md/with-cmake" | grep -v find_package; } |
    make_project
cmake -S user -B user/build "${bare[@]}" -DRUNNEL_URL="file://$folder/origin" -DRUNNEL_WERROR=ON
ninja -C user/build -t commands CMakeFiles/app.dir/main.c.o | tail -n 1 >command
grep -q 'main\.c$' command
lacks -e ' -(W|D|f|std|g|O[^0])|runnel-src/src' command
lacks -e '/(tests|bench|examples)/' user/build/build.ninja
cmake --build user/build | tail -n 20
cmake --install user/build --prefix installed
[ ! -e installed ]

runnel=user/build/_deps/runnel-build/runnel
for app in app app_static; do
    brightens env RUNNEL_CC=/nonexistent "user/build/$app" cpu
done
"$runnel" devices >listed
grep -q '^cpu ' listed
lacks '^(vulkan|gl|opencl)' listed
for api in vulkan gl opencl; do
    refuses 1 "built without the $api back end" user/build/app $api
    refuses 3 "built without the $api back end" "$runnel" explain user/brighten.cl --device $api:0
done
refuses 3 "built without the vulkan back end" "$runnel" translate user/brighten.cl --to spirv
"$runnel" translate user/brighten.cl --to glsl -o brighten.comp
grep -q '^#version' brighten.comp
