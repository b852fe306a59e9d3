cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

# A project that asks for an earlier release gets this one.
find_package(pitwall 0.0 REQUIRED)

# Including every installed header shows that none needs a private one.
get_target_property(include_folders pitwall::sim INTERFACE_INCLUDE_DIRECTORIES)
list(GET include_folders 0 include_folder)
file(GLOB_RECURSE headers RELATIVE ${include_folder} ${include_folder}/*)
list(TRANSFORM headers REPLACE "(.+)" "#include <\\1>\n")
file(WRITE ${PROJECT_BINARY_DIR}/every_header.cpp ${headers})

add_executable(consumer main.cpp ${PROJECT_BINARY_DIR}/every_header.cpp)
list(TRANSFORM LAYERS PREPEND pitwall:: OUTPUT_VARIABLE libraries)
target_link_libraries(consumer PRIVATE ${libraries})

# Flags that a game might have: they fuse multiplies with adds, in copies of our inline functions.
add_executable(verifier verifier.cpp)
target_compile_options(verifier PRIVATE -O2 -fno-inline -march=native -ffp-contract=fast)
target_link_libraries(verifier PRIVATE pitwall::client)
