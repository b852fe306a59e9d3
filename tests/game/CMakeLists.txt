pitwall_add_tests(game_tests FOLDERS . LIBRARIES pitwall_content pitwall::client)

add_executable(race_figures EXCLUDE_FROM_ALL figures/race_figures.cpp)
pitwall_configure(race_figures)
target_link_libraries(race_figures PRIVATE pitwall_content pitwall::client)
