find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS url)
find_package(CLI11 REQUIRED)
find_package(CURL 7.88 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
# Its CMake package would also ask for the web server and curl that its other parts use.
pkg_check_modules(PROMETHEUS REQUIRED IMPORTED_TARGET prometheus-cpp-core)
pkg_check_modules(TOML REQUIRED IMPORTED_TARGET tomlplusplus)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc>=2.6)

# No frame of a hosted race runs through these folders, and -O1 builds them in two thirds of the time.
set(cold_folders agones api app cli config delivery dispute load workshop)
list(TRANSFORM cold_folders APPEND /*.cpp OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE cold_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${patterns})
list(REMOVE_ITEM cold_sources cli/main.cpp)
add_library(pitwall_server_cold OBJECT ${cold_sources})
pitwall_configure(pitwall_server_cold)
target_compile_options(pitwall_server_cold PRIVATE $<$<CONFIG:Release>:-O1>)

pitwall_add_layer(server
  WITHOUT ${cold_folders} content conformance base/files.cpp base/json_writer.cpp base/spelling.cpp)
target_sources(pitwall_server PRIVATE $<TARGET_OBJECTS:pitwall_server_cold>)
set_source_files_properties(base/version.cpp PROPERTIES
  COMPILE_DEFINITIONS PITWALL_VERSION="${PROJECT_VERSION}")
include(${CMAKE_CURRENT_SOURCE_DIR}/viewer/embed.cmake)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
foreach(target IN ITEMS pitwall_server pitwall_server_cold)
  target_link_libraries(${target}
    PUBLIC pitwall::client pitwall_content pitwall_goldens fmt::fmt
    PRIVATE Boost::headers Boost::url CLI11::CLI11 CURL::libcurl nlohmann_json::nlohmann_json
      OpenSSL::SSL spdlog::spdlog Threads::Threads
      PkgConfig::PROMETHEUS PkgConfig::SODIUM PkgConfig::TOML PkgConfig::UTF8PROC)
  # `pitwall view` describes a scene in the structs of the C ABI.
  target_include_directories(${target} PRIVATE ${generated} ../client/c/include)
  # In a batch, g++ takes each source for a header, which may not hold file-local types.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endforeach()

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
