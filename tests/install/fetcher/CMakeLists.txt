cmake_minimum_required(VERSION 3.25)
project(fetcher LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(pitwall GIT_REPOSITORY ${PITWALL_URL} GIT_TAG main)
FetchContent_MakeAvailable(pitwall)

add_executable(consumer ../consumer/main.cpp)
target_link_libraries(consumer PRIVATE pitwall::sim)

if(PITWALL_BUILD_CLIENT)
  add_executable(verifier ../consumer/verifier.cpp)
  target_link_libraries(verifier PRIVATE pitwall::client)
endif()
