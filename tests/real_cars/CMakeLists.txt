pitwall_add_tests(real_car_tests FOLDERS .
  LIBRARIES pitwall_content pitwall::protocol pitwall_test_scenes)
