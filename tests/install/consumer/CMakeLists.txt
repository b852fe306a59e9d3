cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

find_package(pitwall ${WANTED_VERSION} REQUIRED)

# Including every installed header shows that none needs a private one.
get_target_property(include_folders pitwall::sim INTERFACE_INCLUDE_DIRECTORIES)
list(GET include_folders 0 include_folder)
file(GLOB_RECURSE headers RELATIVE ${include_folder} ${include_folder}/*)
list(TRANSFORM headers REPLACE "(.+)" "#include <\\1>\n")
file(WRITE ${PROJECT_BINARY_DIR}/every_header.cpp ${headers})

add_executable(consumer main.cpp ${PROJECT_BINARY_DIR}/every_header.cpp)
list(TRANSFORM LAYERS PREPEND pitwall:: OUTPUT_VARIABLE libraries)
target_link_libraries(consumer PRIVATE ${libraries})
