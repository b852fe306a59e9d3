# The C ABI: a shared library, or for WebAssembly a module with the same exports.
