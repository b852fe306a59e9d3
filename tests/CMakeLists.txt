if(NOT PITWALL_BUILD_SERVER)
  add_subdirectory(conformance)
  return()
endif()

find_package(Catch2 2.13 REQUIRED)
include(Catch)

# A program of a few batches would spend more on making such a header than it saves.
if(CMAKE_UNITY_BUILD)
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()

add_library(pitwall_test_main STATIC main.cpp)
target_link_libraries(pitwall_test_main PUBLIC Catch2::Catch2)
pitwall_configure(pitwall_test_main)
target_compile_options(pitwall_test_main PRIVATE -O0)

# One test program from every source in the given folders. Tests are built unoptimised, because
# Catch2's macros are slow to optimise and the code under test is in the libraries.
function(pitwall_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;LIBRARIES")
  list(TRANSFORM arg_FOLDERS APPEND "/*.cpp")
  file(GLOB sources CONFIGURE_DEPENDS ${arg_FOLDERS})
  if(NOT sources)
    return()
  endif()
  add_executable(${name} ${sources})
  pitwall_configure(${name})
  target_compile_options(${name} PRIVATE -O0)
  target_compile_definitions(${name} PRIVATE PITWALL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE pitwall_test_main ${arg_LIBRARIES})
  # One for each program: a shared one would be refused where the libraries add flags.
  target_precompile_headers(${name} PRIVATE <catch2/catch.hpp>)
  # Without the warning, a test whose name does not survive the command line passes unrun.
  catch_discover_tests(${name} EXTRA_ARGS --warn NoTests PROPERTIES TIMEOUT 300 LABELS ${name})
endfunction()

find_program(PITWALL_NODE node)

# A script that drives the real program from Node. Its label is the name of its folder. Any
# further arguments are a command that runs Node.
function(pitwall_add_node_test name script)
  get_filename_component(label ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  add_test(NAME "${name}" COMMAND ${ARGN} ${PITWALL_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties("${name}" PROPERTIES TIMEOUT 600 LABELS ${label}
    ENVIRONMENT PITWALL=$<TARGET_FILE:pitwall>)
  if(NOT PITWALL_NODE)
    set_tests_properties("${name}" PROPERTIES DISABLED ON)
  endif()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
