pitwall_add_tests(physics_tests FOLDERS support math collision dynamics vehicle LIBRARIES pitwall::sim)
pitwall_add_tests(race_tests FOLDERS race LIBRARIES pitwall::sim)
