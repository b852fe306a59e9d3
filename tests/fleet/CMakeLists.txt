# The real program beside real monitoring tools and a stand-in for Agones, driven from Node.
find_program(PITWALL_NODE node)
find_program(PITWALL_PROMTOOL promtool)

function(pitwall_add_fleet_test name file)
  add_test(NAME "${name}" COMMAND ${PITWALL_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set_tests_properties("${name}" PROPERTIES TIMEOUT 600 LABELS fleet
    ENVIRONMENT PITWALL=$<TARGET_FILE:pitwall>)
  foreach(tool IN LISTS ARGN ITEMS PITWALL_NODE)
    if(NOT ${tool})
      set_tests_properties("${name}" PROPERTIES DISABLED ON)
    endif()
  endforeach()
endfunction()

pitwall_add_fleet_test("The server and the matchmaker work with Agones" agones.test.mjs)
pitwall_add_fleet_test("A Fleet serves bursts and upgrades and rollbacks" rollout.test.mjs)
pitwall_add_fleet_test("A stop signal is never lost and cuts no race short" stopping.test.mjs)
pitwall_add_fleet_test("Large orders and ended matches take bounded memory" memory.test.mjs)
pitwall_add_fleet_test("The open lobby has limits for each address" open_lobby.test.mjs)
pitwall_add_fleet_test("UTF-16 files open without the modules that the image lacks" wide_text.test.mjs)
pitwall_add_fleet_test("Alerts and the dashboard work on a real Prometheus" monitoring.test.mjs
  PITWALL_PROMTOOL)
