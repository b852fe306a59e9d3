find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Qhull REQUIRED)

pitwall_add_layer(server)
target_link_libraries(pitwall_server
  PUBLIC pitwall::sim fmt::fmt
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json Qhull::qhull_r)
if(TARGET pitwall::client)
  target_link_libraries(pitwall_server PUBLIC pitwall::client)
endif()
include(${CMAKE_CURRENT_SOURCE_DIR}/services.cmake OPTIONAL)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(pitwall_server PRIVATE ${generated})

# Each cli/NAME_command.cpp is the command NAME.
file(GLOB commands CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cli cli/*_command.cpp)
list(TRANSFORM commands REPLACE "(.*)_command\\.cpp" "PITWALL_COMMAND(\\1)\n")
list(JOIN commands "" command_list)
file(CONFIGURE OUTPUT ${generated}/command_list.inc CONTENT "@command_list@" @ONLY)

# The built-in content is compiled in, so that the program runs from any folder. So is the scene
# that `pitwall bench` times, with the files that it names.
file(GLOB builtins CONFIGURE_DEPENDS content/builtin/*.json)
foreach(example pack.scene plain.car oval.track)
  list(APPEND builtins ${PROJECT_SOURCE_DIR}/examples/${example}.json)
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${builtins})
set(builtin_list "")
foreach(path ${builtins})
  cmake_path(GET path FILENAME name)
  cmake_path(GET path PARENT_PATH folder)
  cmake_path(GET folder FILENAME folder)
  file(READ ${path} text)
  string(APPEND builtin_list "{\"${folder}\", \"${name}\", R\"json(${text})json\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${generated}/builtin_list.inc CONTENT "@builtin_list@" @ONLY)

# Parsing arguments takes no time, and optimising the parser takes a minute.
set_source_files_properties(cli/program.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(pitwall cli/main.cpp)
pitwall_configure(pitwall)
target_link_libraries(pitwall PRIVATE pitwall::server)
set_target_properties(pitwall PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
