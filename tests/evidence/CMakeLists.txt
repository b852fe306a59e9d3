# The real program, killed and started again.
find_program(PITWALL_NODE node)
set(name "Kills lose no announced result and receipts match the replay")
add_test(NAME "${name}" COMMAND ${PITWALL_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/evidence.test.mjs)
set_tests_properties("${name}" PROPERTIES TIMEOUT 600 LABELS evidence
  ENVIRONMENT PITWALL=$<TARGET_FILE:pitwall>)
if(NOT PITWALL_NODE)
  set_tests_properties("${name}" PROPERTIES DISABLED ON)
endif()
