# One program for both layers, since each program costs a compile of Catch2's header. It links the
# server for the built-in cars.
pitwall_add_tests(protocol_tests FOLDERS . ../client LIBRARIES pitwall::server)
target_include_directories(protocol_tests SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/protocol/generated)
add_dependencies(protocol_tests pitwall_schemas)
