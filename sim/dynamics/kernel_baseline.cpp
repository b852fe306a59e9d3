#include "sim/dynamics/contact_kernel.hpp"

namespace pitwall {

[[gnu::flatten]] void run_baseline_kernel(ContactBatch& batch, Pass pass,
                                          const ContactSettings& settings) {
  run_contact_kernel<4>(batch, pass, settings);
}

}  // namespace pitwall
