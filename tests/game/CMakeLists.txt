pitwall_add_tests(game_tests FOLDERS . LIBRARIES pitwall_content pitwall::client)

add_executable(balance_figures EXCLUDE_FROM_ALL
  figures/balance_figures.cpp figures/build_figures.cpp)
pitwall_configure(balance_figures)
target_compile_definitions(balance_figures PRIVATE PITWALL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(balance_figures PRIVATE pitwall::server)
