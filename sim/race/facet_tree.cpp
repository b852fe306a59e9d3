#include "sim/race/facet_tree.hpp"

namespace pitwall {

FacetTree::FacetTree(const Route& route, double headroom) {
  std::vector<Node> leaves;
  for (std::uint32_t way = 0; way < route.ways(); ++way) {
    for (std::uint32_t facet = 0; facet < route.way(way).facets(); ++facet) {
      Node& leaf = leaves.emplace_back(Node{.facet = {way, facet}});
      for (const Section& section : route.way(way).sections().subspan(facet, 2)) {
        for (const double side : {-1.0, 1.0}) {
          leaf.bounds.add(section.across(side));
          leaf.bounds.add(section.across(side) + section.up * (headroom * section.width));
        }
      }
    }
  }
  nodes_.reserve(2 * leaves.size());
  add_nodes(leaves);
}

/// Facets that follow each other lie together, so halving the list makes a good tree.
Bounds FacetTree::add_nodes(std::span<const Node> leaves) {
  const std::size_t at = nodes_.size();
  nodes_.push_back(leaves.front());
  if (leaves.size() > 1) {
    Bounds bounds = add_nodes(leaves.first(leaves.size() / 2));
    bounds.add(add_nodes(leaves.subspan(leaves.size() / 2)));
    nodes_[at].bounds = bounds;
  }
  nodes_[at].after = static_cast<std::uint32_t>(nodes_.size());
  return nodes_[at].bounds;
}

}  // namespace pitwall
