# The file loaders. They are a library apart, so that the fuzzers and other targets need no server.
find_package(draco 1.5 REQUIRED)
find_package(fmt REQUIRED)
find_package(meshoptimizer 0.18 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Qhull REQUIRED)
find_package(RapidJSON 1.1 REQUIRED) # Headers only, for its text encodings.
find_package(TinyGLTF REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET GLOBAL libsodium)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(pitwall_content STATIC
  ${sources} ../base/files.cpp ../base/json_writer.cpp ../base/spelling.cpp)
pitwall_configure(pitwall_content)
# TinyGLTF must come before Draco. Debian's Draco exports a copy of its own, which decodes compressed
# meshes as it parses, with no limit.
target_link_libraries(pitwall_content
  PUBLIC pitwall::protocol fmt::fmt
  PRIVATE nlohmann_json::nlohmann_json Qhull::qhull_r TinyGLTF::TinyGLTF
    draco::draco meshoptimizer::meshoptimizer PkgConfig::SODIUM)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(pitwall_content PRIVATE ${generated})

# The built-in content is compiled in, so that the program runs from any folder. So are the
# scenes of `pitwall bench` and `pitwall conformance`, with the files that they name.
file(GLOB builtins CONFIGURE_DEPENDS builtin/*.json)
foreach(example pack.scene obstacles.scene ragdoll.scene weapons.scene zones.scene
    tuned.scene tuned.car plain.car oval.track)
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

pitwall_add_v1_content(pitwall_content)
