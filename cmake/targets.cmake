# Settings that every target of ours shares.
function(pitwall_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  if(NOT CMAKE_SYSTEM_NAME STREQUAL "WASI")
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  # Fused multiply-add rounds once where other targets round twice, so it would change the bits.
  # The order matters: -fno-fast-math brings back errno, and with it a call for each square root.
  target_compile_options(${target} PRIVATE
    ${PITWALL_GNU}-fno-fast-math ${PITWALL_GNU}-ffp-contract=off ${PITWALL_GNU}-fno-math-errno
    ${PITWALL_NO_INTERPOSITION} ${PITWALL_WARNINGS}
    $<$<NOT:$<BOOL:${CMAKE_UNITY_BUILD}>>:-Wshadow> -Wno-missing-field-initializers
    $<$<AND:$<BOOL:${CMAKE_UNITY_BUILD}>,$<CXX_COMPILER_ID:GNU>>:-Wshadow=local>
    $<$<BOOL:${PITWALL_WARNINGS_AS_ERRORS}>:-Werror>)
  # By default, g++ spends nearly a tenth of a batch's time on collecting its own garbage.
  target_compile_options(${target} PRIVATE
    $<$<AND:$<BOOL:${CMAKE_UNITY_BUILD}>,$<CXX_COMPILER_ID:GNU>>:--param=ggc-min-heapsize=1000000>)
  # clang 19 reports a deprecation inside the stable_sort of libstdc++ 12.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
endfunction()

# One layer of the product: every source below this folder, as the library pitwall::<layer>.
# WITHOUT names files and folders to leave out.
function(pitwall_add_layer layer)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" WITHOUT)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  foreach(path IN LISTS arg_WITHOUT)
    list(FILTER sources EXCLUDE REGEX "^${path}(/|$)")
  endforeach()
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(pitwall_${layer} STATIC ${sources})
  add_library(pitwall::${layer} ALIAS pitwall_${layer})
  set_target_properties(pitwall_${layer} PROPERTIES EXPORT_NAME ${layer})
  pitwall_configure(pitwall_${layer})
  target_include_directories(pitwall_${layer} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  # A layer without public headers is of no use outside the program.
  if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/include)
    pitwall_install_layer(${layer})
  endif()
endfunction()
