# A released simulation is a pinned dependency: `git archive` of its sources, compiled unedited with
# its own include path, and with `pitwall` renamed so that the linker keeps it apart from the tree.
# `release` is the name of the archive's namespace after `pitwall_`, such as v1.
include(FetchContent)

# Unpacks an archive of this folder. `headers` lists the ones that the tree's adapters include.
function(pitwall_unpack_release release)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FILE;SHA256" HEADERS)
  # The file is in the tree, so a build that may not download can still unpack it.
  set(FETCHCONTENT_FULLY_DISCONNECTED OFF)
  FetchContent_Declare(pitwall_${release} URL ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${arg_FILE}
    URL_HASH SHA256=${arg_SHA256} DOWNLOAD_EXTRACT_TIMESTAMP OFF)
  FetchContent_MakeAvailable(pitwall_${release})
  set(root ${pitwall_${release}_SOURCE_DIR})
  set_property(GLOBAL PROPERTY PITWALL_ROOT_OF_${release} ${root})

  # An adapter sees the archive's headers beside the tree's, which have the same paths. So it gets
  # copies below `release/`, with the namespace spelled out.
  set(renamed ${CMAKE_CURRENT_BINARY_DIR}/released)
  file(GLOB headers RELATIVE ${root} ${root}/*/include/pitwall/*/*.hpp)
  foreach(header IN LISTS headers arg_HEADERS)
    file(READ ${root}/${header} text)
    string(REPLACE "#include \"" "#include \"${release}/" text "${text}")
    string(REPLACE "namespace pitwall" "namespace pitwall_${release}" text "${text}")
    string(REGEX REPLACE "^[a-z]+/include/" "" header ${header})
    file(CONFIGURE OUTPUT ${renamed}/${release}/${header} CONTENT "@text@" @ONLY)
  endforeach()
  set_property(GLOBAL PROPERTY PITWALL_RENAMED_HEADERS ${renamed})
endfunction()

# Compiles sources of the archive, given as patterns from its root, as the object library `name`,
# and puts them into the library `host`, whose own sources may then include the renamed headers.
function(pitwall_compile_release release name host)
  get_property(root GLOBAL PROPERTY PITWALL_ROOT_OF_${release})
  list(TRANSFORM ARGN PREPEND ${root}/)
  file(GLOB sources ${ARGN})
  add_library(${name} OBJECT ${sources})
  pitwall_configure(${name})
  # This replaces the tree's root, so that no header of the tree can stand in for an archived one.
  set_property(TARGET ${name} PROPERTY INCLUDE_DIRECTORIES
    ${root} ${root}/sim/include ${root}/protocol/include ${root}/client/include)
  target_compile_definitions(${name} PRIVATE pitwall=pitwall_${release})
  # Nobody can mend what a warning or the lint would find here.
  target_compile_options(${name} PRIVATE -w)
  set_target_properties(${name} PROPERTIES
    EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

  get_property(renamed GLOBAL PROPERTY PITWALL_RENAMED_HEADERS)
  target_include_directories(${host} SYSTEM PRIVATE ${renamed})
  target_sources(${host} PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

# Writes a file that the archive's own build generated, where only `target` finds it.
function(pitwall_generate_include target name text)
  file(CONFIGURE OUTPUT ${target}/${name} CONTENT "@text@" @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target})
endfunction()
