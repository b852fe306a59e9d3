#pragma once

#include "sim/collision/probe.hpp"
#include "sim/dynamics/contact_batch.hpp"

namespace pitwall {

/// The code that works on lanes, built for one width of vector.
struct Kernels {
  /// An iteration gives the lanes that have not converged, and `find_impacts` those that have one.
  LaneBits (*contact)(ContactBatch&, const ContactCall&);
  ProbeKernel probe;
};

extern const Kernels scalar_kernels;
extern const Kernels baseline_kernels;
extern const Kernels avx2_kernels;

}  // namespace pitwall
