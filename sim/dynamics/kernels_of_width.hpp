#pragma once

#include "sim/collision/probe_kernel.hpp"
#include "sim/dynamics/contact_kernel.hpp"
#include "sim/dynamics/kernels.hpp"

namespace pitwall {

template <int Width>
inline constexpr Kernels kernels_of_width{run_contact_kernel<Width>, run_probe_kernel<Width>};

}  // namespace pitwall
