#pragma once

#include <span>
#include <string_view>

#include "server/conformance/golden.hpp"

namespace pitwall {

/// The lines of `recorded.txt`, which is compiled in, then those of each released version.
std::span<const std::string_view> recorded_golden_lines();

/// Plays the golden, and names the first of its recorded lines that comes out differently.
MaybeError check_golden(const Golden& golden, std::span<const std::string_view> recorded, Simd simd,
                        const Workers& workers = {});

/// The quick goldens, on the solver that matches use.
MaybeError check_this_host();

}  // namespace pitwall
