pitwall_add_layer(sim)
target_compile_options(pitwall_sim PRIVATE ${PITWALL_NO_EXCEPTIONS} $<$<CONFIG:Release>:${PITWALL_GNU}-O3>)
pitwall_link_builtins(pitwall_sim)

# xxHash is used header-only, so the installed library needs nothing beside it.
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(pitwall_sim SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(dynamics/kernel_avx2.cpp PROPERTIES COMPILE_OPTIONS "${PITWALL_AVX2}")
endif()
# The scalar kernel is the control for the vector ones, so the compiler must leave it scalar.
set_source_files_properties(dynamics/kernel_scalar.cpp PROPERTIES
  COMPILE_OPTIONS ${PITWALL_GNU}-fno-tree-vectorize)

# A step calls many small functions across these files, so each group is one unit that inlines them.
if(CMAKE_UNITY_BUILD OR NOT DEFINED CMAKE_UNITY_BUILD)
  set_target_properties(pitwall_sim PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(group "collision;math" dynamics "vehicle;world" race)
    list(GET group 0 name)
    list(TRANSFORM group APPEND "/*.cpp")
    file(GLOB sources ${group})
    list(FILTER sources EXCLUDE REGEX "/kernel_[^/]*$")
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${name})
  endforeach()
endif()

include(released/physics_1.cmake)
