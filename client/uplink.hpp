#pragma once

#include "client/clock_sync.hpp"

namespace pitwall {

/// What a client says while it races, and by which way. Inputs go by UDP, again and again until
/// they are acknowledged, for as long as the server's datagrams come. Otherwise they go on the
/// stream.
class Uplink {
 public:
  static constexpr std::size_t max_waiting = 1024;

  /// For each new connection. Inputs that the server lacks are sent again.
  void open(const Welcome& welcome);

  /// False if too many are waiting.
  bool ask(std::uint32_t frame, Action action, Skill skill);
  void report(const FrameHash& ours);
  void acknowledge(std::uint32_t next_sequence);
  /// No input before this one is still to act.
  void settle_before(std::uint32_t sequence);
  void forget(std::uint32_t sequence);
  /// Empty unless it is the server's, the newest, and holds frames.
  std::optional<Frames> open_datagram(ByteView bytes, double now_s);

  struct Output {
    std::optional<Inputs> message;
    Bytes datagram;
  };
  Output flush(std::uint32_t frames_received, const ClockSync& clock, double now_s);

  /// Neither applied nor refused yet, in order.
  [[nodiscard]] std::span<const AskedInput> waiting() const { return waiting_; }
  [[nodiscard]] bool hearing(double now_s) const;

 private:
  [[nodiscard]] std::vector<AskedInput> waiting_from(std::uint32_t sequence,
                                                     std::size_t most) const;

  std::vector<AskedInput> waiting_;
  std::uint32_t next_sequence_ = 0;
  std::vector<FrameHash> hashes_;

  /// What lasts for one connection.
  struct Line {
    std::uint8_t seat = 0;
    bool paced = true;
    std::optional<DatagramOffer> offer;
    std::uint32_t acknowledged = 0;
    std::uint32_t streamed = 0;     ///< Inputs before this one have gone on the stream,
    std::uint32_t datagrammed = 0;  ///< and before this one in a datagram.
    std::uint32_t before_frame = 0;
    std::uint32_t sent_counter = 0;
    std::uint32_t received_counter = 0;
    std::uint64_t path_token = 0;
    std::optional<double> heard_s;
    std::optional<double> reported_s;
    double repeated_s = 0;
    double streamed_s = 0;
  };
  Line line_;
};

}  // namespace pitwall
