pitwall_add_layer(sim)
target_compile_options(pitwall_sim PRIVATE -fno-exceptions)

# xxHash is used header-only, so the installed library needs nothing beside it.
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(pitwall_sim SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
