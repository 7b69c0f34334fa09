# A thin front for CMake. Every target first installs the Debian packages it lacks.
#
#   make                      build/runnel and the libraries
#   make demo [IMAGE=FILE]    run kernels over an image and write build/demo.png
#   make test [ARGS=...]      the tests; ARGS go to ctest
#   make bench [ARGS=...]     Runnel against its peers; ARGS=--help lists the options
#   make conformance          piglit's OpenCL tests, on Runnel and on PoCL
#   make install [PREFIX=DIR]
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

.PHONY: all demo test bench conformance install clean
.NOTPARALLEL:

all:
	$(call build,,product)

demo:
	$(call build,,runnel-demo)
	$(BUILD)/examples/runnel-demo $(BUILD)/demo.png $(if $(IMAGE),"$$IMAGE")

test:
	$(call build,test,all)
	cd $(BUILD) && ctest --output-on-failure --no-tests=error --parallel $(JOBS) $(ARGS)

bench:
	$(call build,bench,bench)
	$(BUILD)/bench/runnel-bench $(ARGS)

conformance:
	$(call build,conformance,conformance)

install: all
	cmake --install $(BUILD) --prefix "$(PREFIX)"

clean:
	rm -rf $(BUILD)
