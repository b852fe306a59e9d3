#include "sim/dynamics/kernels_of_width.hpp"

namespace pitwall {

const Kernels scalar_kernels = kernels_of_width<1>;

}  // namespace pitwall
