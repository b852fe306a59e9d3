# A project of its own, which only `./dev bench` builds.
cmake_minimum_required(VERSION 3.25)
project(run_mujoco LANGUAGES CXX)

# MuJoCo's own package file would also ask for OpenGL.
find_library(mujoco mujoco PATHS "${MUJOCO_PREFIX}/lib" NO_DEFAULT_PATH NO_CACHE REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(run_mujoco convex_pieces.cpp model_xml.cpp run_mujoco.cpp)
set_target_properties(run_mujoco PROPERTIES UNITY_BUILD ON)
target_compile_features(run_mujoco PRIVATE cxx_std_20)
target_compile_options(run_mujoco PRIVATE -O1 -Wall -Wextra)
target_include_directories(run_mujoco PRIVATE ../../.. ../../../sim/include)
target_include_directories(run_mujoco SYSTEM PRIVATE "${MUJOCO_PREFIX}/include")
target_link_libraries(run_mujoco PRIVATE "${mujoco}" fmt::fmt nlohmann_json::nlohmann_json)
# The library needs a newer C++ runtime than the compiler's, and finds it beside itself.
target_link_options(run_mujoco PRIVATE LINKER:--allow-shlib-undefined)
