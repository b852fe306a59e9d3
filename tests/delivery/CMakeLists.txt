# The real program beside stand-ins for a studio's backend and its store, driven from Node.
pitwall_add_node_test("Servers that share a folder lose and misdirect nothing" shared_folder.test.mjs)
pitwall_add_node_test("Receivers get current credentials at the pace they ask for" receivers.test.mjs)
pitwall_add_node_test("The manual's webhook snippet works as printed" snippet.test.mjs)

set(name "A full disk refuses orders and a silent address blocks nothing")
set(isolated unshare --map-root-user --mount --net)
pitwall_add_node_test("${name}" isolated.test.mjs ${isolated})
# A missing package fails the test. Only a system that forbids namespaces is excused.
execute_process(COMMAND ${isolated} true OUTPUT_QUIET ERROR_VARIABLE refusal
  RESULT_VARIABLE status)
if(status EQUAL 1)
  message(WARNING "The test \"${name}\" is disabled: ${refusal}")
  set_tests_properties("${name}" PROPERTIES DISABLED ON)
endif()
