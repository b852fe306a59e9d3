function(pitwall_add_install_test name script)
  add_test(NAME "${name}" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${PROJECT_BINARY_DIR} ${ARGN})
  # Installing and packing both write their manifests into the build folder.
  set_tests_properties("${name}" PROPERTIES TIMEOUT 600 RESOURCE_LOCK install LABELS install)
endfunction()

get_property(layers GLOBAL PROPERTY PITWALL_INSTALLED_LAYERS)
list(JOIN layers "$<SEMICOLON>" layers)
set(toolchain -G ${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
  "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}")

pitwall_add_install_test("The installed program runs the demo and another project finds the package"
  install_test.sh -DLAYERS=${layers} ${toolchain})
pitwall_add_install_test("Another project fetches the libraries from a git URL"
  fetch_test.sh ${toolchain} -DCMAKE_UNITY_BUILD=${CMAKE_UNITY_BUILD}
  -DCMAKE_UNITY_BUILD_BATCH_SIZE=${CMAKE_UNITY_BUILD_BATCH_SIZE})
find_program(PITWALL_SHLIBDEPS dpkg-shlibdeps)
if(PITWALL_SHLIBDEPS)
  pitwall_add_install_test("The Debian packages hold the whole install, and their program runs the demo" deb_test.sh)
endif()

set(name "The help of ./dev sets each usage apart from its summary")
add_test(NAME "${name}" COMMAND ${PROJECT_SOURCE_DIR}/dev help)
set_tests_properties("${name}" PROPERTIES FAIL_REGULAR_EXPRESSION "][A-Z]" LABELS install)
