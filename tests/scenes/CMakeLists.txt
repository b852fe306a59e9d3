pitwall_add_tests(scene_tests FOLDERS . LIBRARIES pitwall::server pitwall_test_scenes)
