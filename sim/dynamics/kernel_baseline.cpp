#include "sim/dynamics/kernels_of_width.hpp"

namespace pitwall {

const Kernels baseline_kernels = kernels_of_width<4>;

}  // namespace pitwall
