#pragma once

#include "sim/collision/probe.hpp"
#include "sim/dynamics/contact_batch.hpp"

namespace pitwall {

/// The code that works on lanes, built for one width of vector.
struct Kernels {
  /// `velocities` is the list that the batch's sides point into.
  void (*contact)(ContactBatch&, Pass, const ContactSettings&, Four* velocities);
  ProbeKernel probe;
};

extern const Kernels scalar_kernels;
extern const Kernels baseline_kernels;
extern const Kernels avx2_kernels;

}  // namespace pitwall
