# The flags that differ between compilers and platforms.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang|IntelLLVM")
  message(FATAL_ERROR "The solver uses the vector types of g++ and clang, which "
    "${CMAKE_CXX_COMPILER_ID} lacks. In Visual Studio, choose clang-cl with -T ClangCL, or link "
    "pitwall.dll.")
endif()
if(CMAKE_SIZEOF_VOID_P EQUAL 4 AND NOT CMAKE_SYSTEM_NAME STREQUAL "WASI")
  message(WARNING "On a 32-bit processor the simulation does not set its own floating-point mode, "
    "and may give other bits than the server. See docs/determinism.md.")
endif()

if(MSVC)
  # clang-cl takes the other driver's flags behind this prefix, and reads -Wall as every warning.
  set(PITWALL_GNU /clang:)
  set(PITWALL_WARNINGS /W4)
  # Microsoft's standard library changes its types when exceptions are off.
  set(PITWALL_NO_EXCEPTIONS "")
else()
  set(PITWALL_GNU "")
  set(PITWALL_WARNINGS -Wall -Wextra)
  set(PITWALL_NO_EXCEPTIONS -fno-exceptions)
endif()

set(PITWALL_NO_INTERPOSITION "")
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND NOT CMAKE_SYSTEM_NAME STREQUAL "WASI")
  set(PITWALL_NO_INTERPOSITION -fno-semantic-interposition)
endif()

set(PITWALL_AVX2 -mavx2)
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # On Windows, g++ spills 32-byte vectors to a stack that it aligns only to 16 (GCC bug 54412).
  list(APPEND PITWALL_AVX2 -Wa,-muse-unaligned-vector-move)
endif()

# Links what __builtin_cpu_supports calls, which only clang-cl's driver leaves out.
function(pitwall_link_builtins target)
  if(MSVC)
    execute_process(
      COMMAND ${CMAKE_CXX_COMPILER} /clang:--rtlib=compiler-rt /clang:-print-libgcc-file-name
      OUTPUT_VARIABLE builtins OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    cmake_path(CONVERT "${builtins}" TO_CMAKE_PATH_LIST builtins)
    target_link_libraries(${target} PRIVATE ${builtins})
  endif()
endfunction()

# Makes a shared library export these C functions and nothing else.
function(pitwall_export_only target)
  set(names ${ARGN})
  if(WIN32)
    set(file ${CMAKE_CURRENT_BINARY_DIR}/pitwall.def)
    list(JOIN names "\n" names)
    file(CONFIGURE OUTPUT ${file} CONTENT "LIBRARY pitwall.dll\nEXPORTS\n@names@\n" @ONLY)
    target_sources(${target} PRIVATE ${file})
  elseif(APPLE)
    set(file ${CMAKE_CURRENT_BINARY_DIR}/exports.txt)
    list(JOIN names "\n_" names)
    file(CONFIGURE OUTPUT ${file} CONTENT "_@names@\n" @ONLY)
    target_link_options(${target} PRIVATE LINKER:-exported_symbols_list,${file})
  else()
    set(file ${CMAKE_CURRENT_BINARY_DIR}/exports.map)
    file(CONFIGURE OUTPUT ${file} CONTENT "{ global: @names@; local: *; };\n" @ONLY)
    target_link_options(${target} PRIVATE LINKER:--version-script=${file})
  endif()
  set_property(TARGET ${target} PROPERTY LINK_DEPENDS ${file})
endfunction()
