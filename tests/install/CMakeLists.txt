get_property(layers GLOBAL PROPERTY PITWALL_INSTALLED_LAYERS)
set(name "another project builds against the installed package")
add_test(NAME "${name}"
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${PROJECT_BINARY_DIR}
    "-DLAYERS=${layers}" -DWANTED_VERSION=${PROJECT_VERSION} -G ${CMAKE_GENERATOR}
    -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}")
set_tests_properties("${name}" PROPERTIES TIMEOUT 300)
