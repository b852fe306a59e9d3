// On x86-64 this file alone is built for AVX2, and is called only where the processor has it.
#if defined(__x86_64__)

#include "sim/dynamics/contact_kernel.hpp"

namespace pitwall {

[[gnu::flatten]] void run_avx2_kernel(ContactBatch& batch, Pass pass,
                                      const ContactSettings& settings) {
  run_contact_kernel<8>(batch, pass, settings);
}

}  // namespace pitwall

#endif
