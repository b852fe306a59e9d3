# Compiles the portable C of libsodium and libzstd into `host`, from PITWALL_LIBRARY_SOURCES. Their
# own builds are passed over, since libsodium's needs Autotools and so a toolchain of its own.
function(pitwall_bundle_libraries host)
  set(sodium ${PITWALL_LIBRARY_SOURCES}/libsodium/src/libsodium)
  set(zstd ${PITWALL_LIBRARY_SOURCES}/libzstd/lib)
  foreach(header ${sodium}/include/sodium.h ${zstd}/zstd.h)
    if(NOT EXISTS ${header})
      message(FATAL_ERROR "PITWALL_LIBRARY_SOURCES: there is no ${header}. "
        "scripts/fetch-library-sources.sh fills that folder.")
    endif()
  endforeach()

  file(GLOB_RECURSE sources ${sodium}/*.c)
  add_library(pitwall_sodium OBJECT ${sources})
  # Its only generated header comes ready made for Visual Studio, and is the same for all.
  target_include_directories(pitwall_sodium PRIVATE
    ${sodium}/include/sodium ${PITWALL_LIBRARY_SOURCES}/libsodium/builds/msvc)
  target_compile_definitions(pitwall_sodium PRIVATE CONFIGURED SODIUM_STATIC NATIVE_LITTLE_ENDIAN)
  target_compile_options(pitwall_sodium PRIVATE
    ${PITWALL_GNU}-fno-strict-aliasing ${PITWALL_GNU}-fwrapv)

  file(GLOB sources ${zstd}/common/*.c ${zstd}/compress/*.c ${zstd}/decompress/*.c)
  add_library(pitwall_zstd OBJECT ${sources})
  target_compile_definitions(pitwall_zstd PRIVATE ZSTD_DISABLE_ASM ZSTD_TRACE=0)

  foreach(library pitwall_sodium pitwall_zstd)
    set_target_properties(${library} PROPERTIES
      UNITY_BUILD OFF POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF)
    target_compile_options(${library} PRIVATE -w)
    target_sources(${host} PRIVATE $<TARGET_OBJECTS:${library}>)
  endforeach()
  target_include_directories(${host} SYSTEM PRIVATE ${sodium}/include ${zstd})
  target_compile_definitions(${host} PRIVATE SODIUM_STATIC)
endfunction()
