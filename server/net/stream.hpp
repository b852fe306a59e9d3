#pragma once

#include <functional>

#include "pitwall/protocol/bytes.hpp"

namespace pitwall {

/// A transport: ordered bytes both ways. Use it on its loop, with at most one read and one write
/// under way, and keep it alive until they are done.
class Stream {
 public:
  /// Gets no bytes once the stream has ended. They last until the next read.
  using ReadDone = std::function<void(ByteView)>;
  using WriteDone = std::function<void(bool written)>;

  virtual ~Stream() = default;
  virtual void read(ReadDone done) = 0;
  virtual void write(ByteView message, WriteDone done) = 0;
  /// Says that nothing more will be written. It counts as a write.
  virtual void finish(WriteDone done) = 0;
  /// Ends the stream at once, with whatever is under way.
  virtual void cut() = 0;
};

}  // namespace pitwall
