#pragma once

#include "server/match/datagram_path.hpp"
#include "server/match/frame_log.hpp"
#include "server/match/link.hpp"

namespace pitwall {

/// Brings closed frames to one client. While UDP works both ways, each datagram repeats all that
/// the client has not acknowledged. Otherwise each frame goes once, on the stream.
class Feed {
 public:
  /// What there is to send at one moment.
  struct Offer {
    const FrameLog& log;
    std::uint32_t end;  ///< The client may have the frames before this one.
    std::uint32_t next_sequence;
    Instant now;
    std::optional<Instant> due;  ///< When the open frame closes.
  };

  Feed(std::shared_ptr<Link> link, const std::optional<DatagramGrant>& grant);

  /// The client has the frames before `frame`, or a snapshot in their place.
  void start_at(std::uint32_t frame);
  /// Takes the acknowledgement and the ping. Gives the round trip, if they show it.
  std::optional<Duration> hear(const Inputs& inputs, Instant arrived);
  /// At most one message, so that a long history does not flood the client's queue.
  void send(const Offer& offer, bool stream_only, std::vector<Datagram>& out);
  /// Puts on the stream all that the client may lack.
  void stream_all(const Offer& offer);

  [[nodiscard]] Link& link() const { return *link_; }
  /// Null if the client has no UDP.
  [[nodiscard]] DatagramPath* path() { return path_ ? &*path_ : nullptr; }
  [[nodiscard]] bool by_datagram(Instant now) const { return path_ && path_->carries(now); }
  [[nodiscard]] bool loses_packets(Instant now) const { return path_ && path_->loses_packets(now); }
  [[nodiscard]] std::uint32_t acknowledged() const { return acknowledged_; }
  /// The client cannot have this frame, or any later.
  [[nodiscard]] std::uint32_t sent() const { return sent_; }

 private:
  [[nodiscard]] Frames compose(const Offer& offer, std::uint32_t first) const;
  bool send_datagram(const Offer& offer, std::vector<Datagram>& out);
  void stream(const Offer& offer);
  [[nodiscard]] std::uint32_t first_unstreamed() const {
    return std::max(acknowledged_, streamed_);
  }

  std::shared_ptr<Link> link_;
  std::optional<DatagramPath> path_;
  bool begun_ = false;
  std::uint32_t acknowledged_ = 0;
  std::uint32_t streamed_ = 0;
  std::uint32_t sent_ = 0;
  std::optional<std::uint32_t> ping_us_;  ///< Still to be answered.
  Instant ping_arrived_;
};

}  // namespace pitwall
