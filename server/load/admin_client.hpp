#pragma once

#include <vector>

#include "server/load/metrics_page.hpp"
#include "server/transport/http_client.hpp"

namespace pitwall {

struct OrderedMatch {
  std::string refusal;  ///< If the server has no room, its words, and nothing else is set.
  std::string id;
  std::vector<std::string> tickets;
  Url listen;
};

/// A server's admin port. Each call blocks, and may be made from any thread.
struct AdminClient {
  Url url;
  std::string token;
  TlsTrust trust;

  [[nodiscard]] Result<OrderedMatch> create(std::string order) const;
  /// A match that is over or unknown is no error.
  [[nodiscard]] MaybeError abort(const std::string& id) const;
  [[nodiscard]] Result<MetricsPage> scrape() const;
};

}  // namespace pitwall
