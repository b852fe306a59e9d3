find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# Every build has the readers, so that a test can keep their seeds sound.
add_library(pitwall_fuzz_readers STATIC binary_readers.cpp exercise.cpp text_readers.cpp
  evidence_readers.cpp network_readers.cpp moved_match_reader.cpp
  ${PROJECT_SOURCE_DIR}/server/match/journalled_match.cpp
  ${PROJECT_SOURCE_DIR}/server/match/plan.cpp
  ${PROJECT_SOURCE_DIR}/server/match/restore.cpp
  ${PROJECT_SOURCE_DIR}/server/match/simulation.cpp
  ${PROJECT_SOURCE_DIR}/server/match/track_cache.cpp
  ${PROJECT_SOURCE_DIR}/server/workshop/diff_snapshots.cpp
  ${PROJECT_SOURCE_DIR}/server/workshop/diff_traces.cpp)
pitwall_configure(pitwall_fuzz_readers)
target_compile_options(pitwall_fuzz_readers PRIVATE -O0)
target_compile_definitions(pitwall_fuzz_readers PRIVATE PITWALL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(pitwall_fuzz_readers PUBLIC pitwall_content pitwall::client
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

if(PITWALL_FUZZ)
  add_executable(fuzz_reader main.cpp mutator.cpp)
  pitwall_configure(fuzz_reader)
  target_link_options(fuzz_reader PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_reader PRIVATE pitwall_fuzz_readers)
endif()
