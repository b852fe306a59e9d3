# A project of its own, which only `./dev bench` builds.
cmake_minimum_required(VERSION 3.25)
project(run_jolt LANGUAGES CXX)

find_package(Jolt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(run_jolt ray_car.cpp run_jolt.cpp)
set_target_properties(run_jolt PROPERTIES UNITY_BUILD ON)
target_compile_features(run_jolt PRIVATE cxx_std_20)
# The library is built without RTTI, and a class of ours that derives from its own must match.
target_compile_options(run_jolt PRIVATE -O2 -Wall -Wextra -fno-rtti)
target_include_directories(run_jolt PRIVATE ../../..)
target_link_libraries(run_jolt PRIVATE Jolt::Jolt nlohmann_json::nlohmann_json)
