find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

pitwall_add_layer(server WITHOUT content conformance base/files.cpp base/json_writer.cpp base/spelling.cpp)
target_link_libraries(pitwall_server
  PUBLIC pitwall::client pitwall_content pitwall_goldens fmt::fmt
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
include(${CMAKE_CURRENT_SOURCE_DIR}/services.cmake)
include(${CMAKE_CURRENT_SOURCE_DIR}/viewer/embed.cmake)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(pitwall_server PRIVATE ${generated})

# Each cli/NAME_command.cpp is the command NAME.
file(GLOB commands CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cli cli/*_command.cpp)
list(TRANSFORM commands REPLACE "(.*)_command\\.cpp" "PITWALL_COMMAND(\\1)\n")
list(JOIN commands "" command_list)
file(CONFIGURE OUTPUT ${generated}/command_list.inc CONTENT "@command_list@" @ONLY)

# Parsing arguments takes no time, and optimising the parser takes a minute.
set_source_files_properties(cli/program.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(pitwall cli/main.cpp)
pitwall_configure(pitwall)
target_link_libraries(pitwall PRIVATE pitwall::server)
set_target_properties(pitwall PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# In a batch, g++ takes each source for a header, which may not hold file-local types.
target_compile_options(pitwall_server PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
