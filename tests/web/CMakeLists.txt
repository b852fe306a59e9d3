pitwall_add_tests(web_tests FOLDERS . LIBRARIES pitwall::c pitwall::server)

# So that the lint knows how to read it. Its test builds it outside the tree.
add_library(cpp_example OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/clients/cpp/play.cpp)
pitwall_configure(cpp_example)
target_link_libraries(cpp_example PRIVATE pitwall::client)

# The rest need what ./dev web makes, and a library that Mono can load, which a sanitizer's is not.
file(GLOB packed CONFIGURE_DEPENDS ${PITWALL_WEB_DIR}/pitwall-*.tgz)
if(NOT packed OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()

function(pitwall_add_web_test name file)
  add_test(NAME "${name}" COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set_tests_properties("${name}" PROPERTIES TIMEOUT 600 LABELS web
    ENVIRONMENT "PITWALL=$<TARGET_FILE:pitwall>;PITWALL_WEB_DIR=${PITWALL_WEB_DIR}")
endfunction()

pitwall_add_web_test("The C ABI keeps its promises" abi.test.mjs)
pitwall_add_web_test("C# plays, comes back, verifies and races alone" csharp.test.mjs)
pitwall_add_web_test("The TypeScript package plays and verifies" package.test.mjs)
pitwall_add_web_test("The TypeScript package races with no server" local.test.mjs)
pitwall_add_web_test("Art reaches other players and the replay" art.test.mjs)
pitwall_add_web_test("The TypeScript package comes back after a drop" connection.test.mjs)
pitwall_add_web_test("Each example client builds outside the tree and finishes a match" examples.test.mjs)
pitwall_add_web_test("The play page works in Chromium" play.test.mjs)
pitwall_add_web_test("Only an open lobby starts matches, and it takes cars as JSON" lobby.test.mjs)
pitwall_add_web_test("The viewer works in Chromium" viewer.test.mjs)
pitwall_add_web_test("The viewer holds up on phones, bad links and lost connections" viewer_use.test.mjs)
pitwall_add_web_test("The TypeScript package plays the replays of earlier releases" released.test.mjs)
