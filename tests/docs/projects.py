#!/usr/bin/python3
"""Builds and runs the manual's whole programs, as it says to."""
import re
import subprocess
import unittest

import numpy as np

from session import BUILD, Session, block, picture

STRICT = "-std=c11 -Wall -Wextra -Wpedantic -Werror"


class Project(Session):
    def install(self):
        self.assertRegex(self.shell(block("getting-started.md/install")), r"(?m)^cpu ")
        self.assertEqual(self.shell("command -v runnel"), f"{self.folder}/runnel/bin/runnel\n")

    def build_with(self, flags, commands):
        return self.shell(f'cc() {{ command cc {flags} "$@"; }}\n{commands}')


class Readme(Project):
    def save_program(self, name):
        """Gives what its comment says that it prints."""
        program = block("README.md/runnel.2")
        self.save(name, program)
        return re.search(r"printf.*; // (.*\n)", program)[1]

    def test_in_the_checkout(self):
        promised = self.save_program("example.c")
        printed = self.build_with(f"{STRICT} -fsanitize=leak", block("README.md/runnel.3"))
        self.assertEqual(printed.splitlines()[-1], promised.strip())

    def test_with_pkg_config(self):
        promised = self.save_program("main.c")
        self.install()
        self.build_with('-Wl,-rpath,"$HOME/runnel/lib"', block("installing.md/with-pkg-config"))
        self.assertEqual(self.shell("./a.out"), promised)


class Guide(Project):
    def setUp(self):
        super().setUp()
        self.install()
        self.save("edges.cl", block("getting-started.md/the-kernels"))
        self.save("main.c", block("getting-started.md/the-program"))
        rgb = picture()
        self.save("photo.png", rgb)
        done = subprocess.run(BUILD / "tests/docs/edges_reference", input=rgb.tobytes(), check=True,
                              stdout=subprocess.PIPE)
        self.edges = np.frombuffer(done.stdout, np.uint8)
        self.assertTrue(0.02 < (self.edges > 0).mean() < 0.98)

    def agrees_with_plain_c(self, printed):
        self.expect("edges.png", self.edges.reshape(400, 600))
        self.assertIn(f"{np.count_nonzero(np.diff(self.edges)) + 1} runs", printed.splitlines())
        (self.folder / "edges.png").unlink()

    def test_with_pkg_config(self):
        self.agrees_with_plain_c(self.build_with(STRICT, block("getting-started.md/build-with-pkg-config")))
        for setting in ["RUNNEL_CHECK=1", *(f"RUNNEL_DEVICE={name}" for name in self.devices())]:
            with self.subTest(setting):
                self.agrees_with_plain_c(self.shell(f"{setting} ./edges"))

    def test_with_cmake(self):
        self.save("CMakeLists.txt", block("getting-started.md/build-with-cmake"))
        self.agrees_with_plain_c(self.shell(block("getting-started.md/build-with-cmake.2")))


class Shipping(Project):
    def setUp(self):
        super().setUp()
        self.copy("blur.cl")

    def test_the_command(self):
        self.shell(block("shipping.md/building-kernels-ahead-of-time"))
        self.assertIn(" T blur_run_gaussian\n", self.shell("cc -c -Iinclude blur.c && nm blur.o"))

    def test_the_cmake_function(self):
        self.install()
        (self.folder / "include").unlink()
        self.save("include/gaussian.h", (self.folder / "blur.cl").read_text())
        self.save("blur.cl", '_Static_assert(RADIUS == 2, "");\n#include <gaussian.h>\n')
        self.save("CMakeLists.txt", "cmake_minimum_required(VERSION 3.21)\nproject(app C)\n"
                  "find_package(Runnel REQUIRED)\nadd_library(app)\n"
                  "target_link_libraries(app PRIVATE runnel::runnel)\n"
                  + block("shipping.md/building-kernels-ahead-of-time.2"))
        self.shell('cmake -B out -DCMAKE_PREFIX_PATH="$HOME/runnel" && cmake --build out')
        self.assertIn(" T blur_run_gaussian\n", self.shell("nm out/libapp.a"))


class OwnCalls(Project):
    MAIN = """#include "calls.h"
int main(void) {
    rn_device *device;
    rn_buffer *prices;
    uint64_t count;
    rn_buffer_desc desc = {.scalar = RN_F32, .extent = {3}, .data = (float[]){150, 3, 101}};
    return rn_device_open("cpu", &device) || calls_load(device) || rn_buffer_create(device, &desc, &prices) ||
           RN_COUNT(prices, "x > 100", &count) || count != 2;
}
"""

    def setUp(self):
        super().setUp()
        self.install()
        self.save("calls.c", block("shipping.md/adding-your-own-calls"))
        self.save("main.c", self.MAIN)

    def test_the_command(self):
        self.build_with(STRICT, block("shipping.md/adding-your-own-calls.2"))
        self.shell('cc main.c made/calls.c -Imade $(pkg-config --cflags --libs runnel) -Wl,-rpath,"$HOME/runnel/lib"'
                   " && RUNNEL_CC=/nonexistent ./a.out")

    def test_the_cmake_function(self):
        self.save("CMakeLists.txt", "cmake_minimum_required(VERSION 3.21)\nproject(app C)\n"
                  "find_package(Runnel REQUIRED)\nadd_executable(app main.c)\n"
                  "target_link_libraries(app PRIVATE runnel::static)\n"
                  + block("shipping.md/adding-your-own-calls.3"))
        self.shell('cmake -B out -DCMAKE_PREFIX_PATH="$HOME/runnel" && cmake --build out'
                   " && RUNNEL_CC=/nonexistent out/app")


unittest.main()
