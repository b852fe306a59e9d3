pitwall_add_tests(worst_case_tests FOLDERS . LIBRARIES pitwall_content)

file(GLOB sources CONFIGURE_DEPENDS search/*.cpp)
add_executable(worst_case EXCLUDE_FROM_ALL ${sources})
pitwall_configure(worst_case)
target_link_libraries(worst_case PRIVATE pitwall_content)
