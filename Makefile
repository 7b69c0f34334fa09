# A thin front for CMake. Every target first installs the Debian packages it lacks.
#
#   make                      build/runnel and the libraries
#   make demo [IMAGE=FILE]    run kernels over an image and write build/demo.png
#   make test [ARGS=...]      the tests; ARGS go to ctest
#   make bench [ARGS=...]     Runnel against its peers; ARGS=--help lists the options
#   make conformance          piglit's OpenCL tests, on Runnel and on PoCL
#   make test-aarch64         the tests of the CPU device, cross-built and under qemu-user
#   make install [PREFIX=DIR] [DESTDIR=DIR]
#   make deb                  build/runnel_VERSION_ARCH.deb
#
# BUILD names the build folder, and CMAKE_FLAGS go to CMake when that folder is first made.

BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)

# $(call build,PACKAGE LISTS,CMAKE TARGETS)
define build
@scripts/install-packages build $(1)
@test -f $(BUILD)/build.ninja || cmake -S . -B $(BUILD) -G Ninja $(CMAKE_FLAGS)
@cmake --build $(BUILD) --parallel $(JOBS) --target $(2)
endef

run_tests = cd $(BUILD) && ctest --output-on-failure --no-tests=error --parallel $(JOBS) $(ARGS)

.PHONY: all demo test test-aarch64 bench conformance install deb clean
.NOTPARALLEL:

all:
	$(call build,,product)

demo:
	$(call build,,runnel-demo)
	$(BUILD)/examples/runnel-demo $(BUILD)/demo.png $(if $(IMAGE),"$$IMAGE")

test:
	$(call build,test deb,all)
	$(run_tests)

test-aarch64: override BUILD := $(BUILD)-aarch64
test-aarch64: override CMAKE_FLAGS += --toolchain $(CURDIR)/cmake/aarch64.cmake
test-aarch64:
	@test -f $(BUILD)/build.ninja || scripts/unpack-aarch64-libraries $(BUILD)/root
	$(call build,aarch64,all)
	$(run_tests)

bench:
	$(call build,bench,bench)
	$(BUILD)/bench/runnel-bench $(ARGS)

conformance:
	$(call build,conformance,conformance)

install: all
	cmake --install $(BUILD) --strip --prefix "$(PREFIX)"

deb:
	$(call build,deb,product)
	cd $(BUILD) && cpack

clean:
	rm -rf $(BUILD)
