# The peers' own programs are no part of this build: `./dev bench` makes them where it can.
add_executable(compare_engines EXCLUDE_FROM_ALL
  compare_engines.cpp engines.cpp flat_world.cpp judge.cpp longest_frames.cpp)
pitwall_configure(compare_engines)
target_compile_definitions(compare_engines PRIVATE PITWALL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(compare_engines PRIVATE pitwall_content)
