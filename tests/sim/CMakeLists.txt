add_library(pitwall_test_scenes STATIC support/scenes.cpp)
target_link_libraries(pitwall_test_scenes PUBLIC pitwall::sim)
pitwall_configure(pitwall_test_scenes)

pitwall_add_tests(physics_tests FOLDERS math collision dynamics vehicle LIBRARIES pitwall_test_scenes)
pitwall_add_tests(race_tests FOLDERS race LIBRARIES pitwall::sim)
