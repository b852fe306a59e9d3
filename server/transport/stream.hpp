#pragma once

#include <chrono>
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

  struct Remote {
    std::string host;  ///< An IP address, which may be IPv4-mapped.
    std::chrono::steady_clock::time_point since = std::chrono::steady_clock::now();
    std::string foreign;  ///< Why a WebSocket may come from a page that is not ours, if it may.
  };

  virtual ~Stream() = default;
  virtual void read(ReadDone done) = 0;
  virtual void write(ByteView message, WriteDone done) = 0;
  /// Says that nothing more will be written. It counts as a write.
  virtual void finish(WriteDone done) = 0;
  /// Ends the stream at once, with whatever is under way.
  virtual void cut() = 0;
  /// Why reading ended. Empty if the other side just closed.
  [[nodiscard]] virtual std::string fault() const { return {}; }

  /// Who is at the other end of the TCP connection, and since when.
  Remote remote;
};

inline ByteView bytes_in(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string_view text_in(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace pitwall
