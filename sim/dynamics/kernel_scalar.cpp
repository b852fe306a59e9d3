#include "sim/dynamics/contact_kernel.hpp"

namespace pitwall {

[[gnu::flatten]] void run_scalar_kernel(ContactBatch& batch, Pass pass,
                                        const ContactSettings& settings) {
  run_contact_kernel<1>(batch, pass, settings);
}

}  // namespace pitwall
