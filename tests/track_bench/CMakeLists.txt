add_executable(track_bench track_bench.cpp)
pitwall_configure(track_bench)
target_link_libraries(track_bench PRIVATE pitwall_content pitwall::protocol)
