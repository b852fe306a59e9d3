cmake_minimum_required(VERSION 3.25)
project(fetcher LANGUAGES CXX)

include(FetchContent)
set(PITWALL_BUILD_CLIENT OFF) # The simulation alone needs no package but xxHash.
FetchContent_Declare(pitwall GIT_REPOSITORY ${PITWALL_URL} GIT_TAG main)
FetchContent_MakeAvailable(pitwall)

add_executable(consumer ../consumer/main.cpp)
target_link_libraries(consumer PRIVATE pitwall::sim)
