# The real program beside stand-ins for a studio's backend and its store, driven from Node.
find_program(PITWALL_NODE node)
find_program(PITWALL_IP ip PATHS /usr/sbin /sbin)
set(isolated unshare --map-root-user --mount --net)
execute_process(COMMAND ${isolated} true RESULT_VARIABLE no_namespaces OUTPUT_QUIET ERROR_QUIET)

# What follows the file runs Node.
function(pitwall_add_delivery_test name file can_run)
  add_test(NAME "${name}" COMMAND ${ARGN} ${PITWALL_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set_tests_properties("${name}" PROPERTIES TIMEOUT 600 LABELS delivery
    ENVIRONMENT "PITWALL=$<TARGET_FILE:pitwall>;PITWALL_IP=${PITWALL_IP}")
  if(NOT PITWALL_NODE OR NOT can_run)
    set_tests_properties("${name}" PROPERTIES DISABLED ON)
  endif()
endfunction()

set(can_isolate OFF)
if(PITWALL_IP AND no_namespaces EQUAL 0)
  set(can_isolate ON)
endif()
file(GLOB library CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/client/web/node_modules/standardwebhooks)

pitwall_add_delivery_test("Servers that share a folder lose and misdirect nothing" shared_folder.test.mjs ON)
pitwall_add_delivery_test("Receivers get current credentials at the pace they ask for" receivers.test.mjs ON)
pitwall_add_delivery_test("The manual's webhook snippet works as printed" snippet.test.mjs "${library}")
pitwall_add_delivery_test("A full disk refuses orders and a silent address blocks nothing"
  isolated.test.mjs ${can_isolate} ${isolated})
