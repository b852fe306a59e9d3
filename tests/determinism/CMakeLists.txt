find_package(Boost 1.81 CONFIG REQUIRED)
find_package(Threads REQUIRED)

# It links no server, so it is the quickest suite to build under a sanitizer.
pitwall_add_tests(determinism_tests FOLDERS .
  LIBRARIES pitwall_goldens pitwall_fuzz_readers Boost::headers Threads::Threads)
target_sources(determinism_tests PRIVATE ${PROJECT_SOURCE_DIR}/server/base/thread_pool.cpp)
