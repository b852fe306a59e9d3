# CMake 3.25 does not know this platform.
set(CMAKE_EXECUTABLE_SUFFIX .wasm)
