#pragma once

#include <cstdint>
#include <vector>

#include "sim/math/bounds.hpp"
#include "sim/race/route.hpp"

namespace pitwall {

/// Finds the facets of a route and its branches that are near a place.
class FacetTree {
 public:
  struct Facet {
    std::uint32_t way = 0;
    std::uint32_t index = 0;
  };

  /// Each facet's box also holds the air above it, up to `headroom` road widths.
  FacetTree(const Route& route, double headroom);

  /// Calls `visit` with each facet whose box meets `region`, in order, until it gives false.
  template <class Visit>
  void for_each_near(const Bounds& region, Visit visit) const {
    for (std::size_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      const bool near = node.bounds.overlaps(region);
      if (near && node.after == at + 1 && !visit(node.facet)) return;
      at = near ? at + 1 : node.after;
    }
  }

 private:
  /// In depth-first order.
  struct Node {
    Bounds bounds;
    Facet facet;              ///< Of a leaf.
    std::uint32_t after = 0;  ///< The first node that is not below this one.
  };

  Bounds add_nodes(std::span<const Node> leaves);

  std::vector<Node> nodes_;
};

}  // namespace pitwall
