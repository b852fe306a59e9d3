#pragma once

#include <memory>

#include "server/match/plan.hpp"
#include "server/ops/address.hpp"

namespace pitwall {

/// A client's TCP connection. Each call blocks, for no longer than it is given.
class Dialer {
 public:
  Dialer();
  ~Dialer();

  MaybeError connect(const Address& address, Duration limit);
  MaybeError write(ByteView bytes, Duration limit);
  /// Gives no bytes once the server has closed. They last until the next read.
  Result<ByteView> read(Duration limit);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace pitwall
