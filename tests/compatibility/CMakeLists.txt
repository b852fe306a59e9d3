add_executable(fixture_tool fixture_tool.cpp)
pitwall_configure(fixture_tool)
target_compile_options(fixture_tool PRIVATE -O0)
target_link_libraries(fixture_tool PRIVATE pitwall::server)

pitwall_add_node_test("All that a release stored still opens, and all that it named is still there"
  compatibility.test.mjs)
pitwall_add_node_test("What a release stored is never rewritten" released.test.mjs)
pitwall_add_node_test("The tools still run physics 1 as its release did" physics_1.test.mjs)

add_test(NAME "The linker cannot mix an archived simulation with the tree's"
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/symbols_test.sh ${CMAKE_NM}
    $<TARGET_OBJECTS:pitwall_v1_sim> $<TARGET_OBJECTS:pitwall_v1_content>
    $<TARGET_OBJECTS:pitwall_v1_golden_player> $<TARGET_OBJECTS:pitwall_v1_golden_catalogue>
  COMMAND_EXPAND_LISTS)
