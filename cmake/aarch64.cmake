# The toolchain file of `make test-aarch64`: Debian's cross compiler, the libraries that
# scripts/unpack-aarch64-libraries has put in root/ of the build folder, and qemu-user.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
find_program(CMAKE_C_COMPILER aarch64-linux-gnu-gcc REQUIRED)

set(RUNNEL_SYSROOT ${CMAKE_BINARY_DIR}/root CACHE PATH "The target's headers and libraries")
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES RUNNEL_SYSROOT)
set(CMAKE_SYSROOT ${RUNNEL_SYSROOT})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${RUNNEL_SYSROOT})
set(ENV{PKG_CONFIG_LIBDIR} ${RUNNEL_SYSROOT}/usr/lib/aarch64-linux-gnu/pkgconfig)

# Emulated programs build kernels with the `cc` on their path, which runs natively.
file(MAKE_DIRECTORY ${RUNNEL_SYSROOT}/cross)
file(CREATE_LINK ${CMAKE_C_COMPILER} ${RUNNEL_SYSROOT}/cross/cc SYMBOLIC)
set(CMAKE_CROSSCOMPILING_EMULATOR
    qemu-aarch64 -cpu neoverse-n1 -L ${RUNNEL_SYSROOT} -E PATH=${RUNNEL_SYSROOT}/cross:/usr/bin:/bin
    -E RUNNEL_TEST_IN_QEMU=1)
