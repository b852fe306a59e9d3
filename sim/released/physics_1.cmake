# Physics 1 and 1001, from release 0.1.0. The archive is what this command gives:
#   git archive --format=tar.gz -9 bc99ca9 sim protocol server/content server/conformance \
#     client/bot_policy.cpp client/include/pitwall/client/bot_policy.hpp \
#     examples/{{pack,obstacles,ragdoll,weapons}.scene,plain.car,oval.track}.json
include(${CMAKE_CURRENT_LIST_DIR}/archive.cmake)
pitwall_unpack_release(v1 FILE physics-1.tar.gz
  SHA256 aab75ff25aadd294dbcf6f5490f3e74ddcca6e47a7349cd73dc5bca5ba31cf81
  HEADERS sim/race/road.hpp sim/race/route.hpp server/content/content.hpp server/content/files.hpp
    server/conformance/catalogue.hpp server/conformance/check.hpp server/conformance/golden.hpp)
get_property(v1 GLOBAL PROPERTY PITWALL_ROOT_OF_v1)

pitwall_compile_release(v1 pitwall_v1_sim pitwall_sim sim/*.cpp sim/*/*.cpp)
target_compile_options(pitwall_v1_sim PRIVATE ${PITWALL_NO_EXCEPTIONS} $<$<CONFIG:Release>:-O2>)
target_include_directories(pitwall_v1_sim SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # Unoptimised, it would offer the linker AVX2 copies of the standard library's inline functions.
  set_property(SOURCE ${v1}/sim/dynamics/kernel_avx2.cpp PROPERTY COMPILE_OPTIONS ${PITWALL_AVX2} -O2)
endif()
set_property(SOURCE ${v1}/sim/dynamics/kernel_scalar.cpp PROPERTY
  COMPILE_OPTIONS ${PITWALL_GNU}-fno-tree-vectorize)
# All the rest is one unit, which parses the headers once.
file(GLOB kernels ${v1}/sim/dynamics/kernel_*.cpp)
set_property(SOURCE ${kernels} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

# The adapter only copies structs.
set_property(SOURCE released/physics_1.cpp PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)

# The scene reader with the built-in cars, tracks and scenes, for `host` to hold. It runs once for
# each command, so it is not worth optimising.
function(pitwall_add_v1_content host)
  get_property(v1 GLOBAL PROPERTY PITWALL_ROOT_OF_v1)
  pitwall_compile_release(v1 pitwall_v1_content ${host} server/content/*.cpp)
  target_compile_options(pitwall_v1_content PRIVATE ${PITWALL_GNU}-O0)
  # Left out, for server/content/released_files.cpp to stand in.
  set_property(SOURCE ${v1}/server/content/files.cpp PROPERTY HEADER_FILE_ONLY ON)
  set(libraries fmt::fmt nlohmann_json::nlohmann_json Qhull::qhull_r TinyGLTF::TinyGLTF)
  target_link_libraries(pitwall_v1_content PRIVATE ${libraries})
  target_link_libraries(${host} PRIVATE ${libraries})

  file(GLOB builtins ${v1}/server/content/builtin/*.json)
  foreach(example pack.scene obstacles.scene ragdoll.scene weapons.scene plain.car oval.track)
    list(APPEND builtins ${v1}/examples/${example}.json)
  endforeach()
  set(rows "")
  foreach(path ${builtins})
    string(REGEX REPLACE ".*/(.*)/(.*)" "\"\\1\", \"\\2\"" folder_and_name ${path})
    file(READ ${path} text)
    string(APPEND rows "{${folder_and_name}, R\"json(${text})json\"},\n")
  endforeach()
  pitwall_generate_include(pitwall_v1_content builtin_list.inc "${rows}")
endfunction()

# The goldens' player with the bots and the codecs that it uses, for `host` to hold.
function(pitwall_add_v1_golden_player host)
  get_property(v1 GLOBAL PROPERTY PITWALL_ROOT_OF_v1)
  pitwall_compile_release(v1 pitwall_v1_golden_player ${host}
    server/conformance/golden_*.cpp client/bot_policy.cpp protocol/*bake.cpp protocol/bytes.cpp
    protocol/content.cpp protocol/common_codec.cpp protocol/snapshot_codec.cpp
    protocol/sha256_portable.cpp)
  target_compile_options(pitwall_v1_golden_player PRIVATE ${PITWALL_GNU}-O0 ${PITWALL_NO_EXCEPTIONS})

  set(generated ${CMAKE_CURRENT_BINARY_DIR}/pitwall_v1_golden_player)
  set(names common content snapshot)
  list(TRANSFORM names REPLACE ".+" "${v1}/protocol/schemas/\\0.fbs" OUTPUT_VARIABLE schemas)
  list(TRANSFORM names REPLACE ".+" "${generated}/\\0_generated.h" OUTPUT_VARIABLE headers)
  add_custom_command(
    OUTPUT ${headers}
    COMMAND ${FLATC} --cpp --cpp-std c++17 --scoped-enums -o ${generated} ${schemas}
    DEPENDS ${schemas}
    VERBATIM)
  target_sources(pitwall_v1_golden_player PRIVATE ${headers})
  target_include_directories(pitwall_v1_golden_player SYSTEM PRIVATE
    ${generated} ${FLATBUFFERS_INCLUDE_DIR})
endfunction()

# The list of the goldens and their record, for `host` to hold. They need both parts above.
function(pitwall_add_v1_golden_catalogue host)
  get_property(v1 GLOBAL PROPERTY PITWALL_ROOT_OF_v1)
  pitwall_compile_release(v1 pitwall_v1_golden_catalogue ${host}
    server/conformance/catalogue.cpp server/conformance/check.cpp)
  target_compile_options(pitwall_v1_golden_catalogue PRIVATE ${PITWALL_GNU}-O0)
  find_package(fmt REQUIRED)
  target_link_libraries(pitwall_v1_golden_catalogue PRIVATE fmt::fmt)
  file(READ ${v1}/server/conformance/recorded.txt lines)
  string(REGEX REPLACE "([^\n]+)" "\"\\1\"," lines "${lines}")
  pitwall_generate_include(pitwall_v1_golden_catalogue golden_lines.inc "${lines}")
endfunction()
