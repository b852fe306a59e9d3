add_executable(fixture_tool fixture_tool.cpp)
pitwall_configure(fixture_tool)
target_compile_options(fixture_tool PRIVATE -O0)
target_link_libraries(fixture_tool PRIVATE pitwall::server)

find_program(PITWALL_NODE node)
set(name "All that a release stored still opens, and all that it named is still there")
add_test(NAME "${name}" COMMAND ${PITWALL_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/compatibility.test.mjs)
set_tests_properties("${name}" PROPERTIES TIMEOUT 600 LABELS compatibility
  ENVIRONMENT PITWALL=$<TARGET_FILE:pitwall>)
if(NOT PITWALL_NODE)
  set_tests_properties("${name}" PROPERTIES DISABLED ON)
endif()
