add_executable(play_goldens play_goldens.cpp)
pitwall_configure(play_goldens)
target_link_libraries(play_goldens PRIVATE pitwall_goldens)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "WASI")
  find_package(Boost 1.81 CONFIG REQUIRED)
  find_package(Threads REQUIRED)
  target_sources(play_goldens PRIVATE ${PROJECT_SOURCE_DIR}/server/base/thread_pool.cpp)
  target_link_libraries(play_goldens PRIVATE Boost::headers Threads::Threads)

  add_executable(bake_goldens bake_goldens.cpp)
  pitwall_configure(bake_goldens)
  target_link_libraries(bake_goldens PRIVATE pitwall_goldens)
endif()
