# Each folder of tests has its own CMakeLists.txt.
