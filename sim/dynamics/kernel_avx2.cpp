// On x86-64 this file alone is built for AVX2, and is called only where the processor has it.
#if defined(__x86_64__)

#include "sim/dynamics/kernels_of_width.hpp"

namespace pitwall {

const Kernels avx2_kernels = kernels_of_width<8>;

}  // namespace pitwall

#endif
