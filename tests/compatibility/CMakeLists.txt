add_executable(fixture_tool fixture_tool.cpp)
pitwall_configure(fixture_tool)
target_compile_options(fixture_tool PRIVATE -O0)
target_link_libraries(fixture_tool PRIVATE pitwall::server)

find_program(PITWALL_NODE node)

function(pitwall_add_compatibility_test script name)
  add_test(NAME "${name}" COMMAND ${PITWALL_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties("${name}" PROPERTIES TIMEOUT 600 LABELS compatibility
    ENVIRONMENT PITWALL=$<TARGET_FILE:pitwall>)
  if(NOT PITWALL_NODE)
    set_tests_properties("${name}" PROPERTIES DISABLED ON)
  endif()
endfunction()

pitwall_add_compatibility_test(compatibility.test.mjs
  "All that a release stored still opens, and all that it named is still there")
pitwall_add_compatibility_test(released.test.mjs "What a release stored is never rewritten")
pitwall_add_compatibility_test(physics_1.test.mjs "The tools still run physics 1 as its release did")

add_test(NAME "The linker cannot mix an archived simulation with the tree's"
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/symbols_test.sh ${CMAKE_NM}
    $<TARGET_OBJECTS:pitwall_v1_sim> $<TARGET_OBJECTS:pitwall_v1_content>
    $<TARGET_OBJECTS:pitwall_v1_golden_player> $<TARGET_OBJECTS:pitwall_v1_golden_catalogue>
  COMMAND_EXPAND_LISTS)
