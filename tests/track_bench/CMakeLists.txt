add_executable(track_bench EXCLUDE_FROM_ALL track_bench.cpp)
pitwall_configure(track_bench)
target_link_libraries(track_bench PRIVATE pitwall_content pitwall::protocol)
target_compile_definitions(track_bench PRIVATE PITWALL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
