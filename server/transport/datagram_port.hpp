#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <thread>

#include "server/base/address.hpp"
#include "server/match/datagram_path.hpp"
#include "server/telemetry/metrics.hpp"

namespace pitwall {

/// The datagrams that wait for a match's next frame. Nothing in them matters before it, so the
/// match's thread is not woken. Thread-safe.
class DatagramInbox {
 public:
  /// Of one connection, so that a flood pushes out nobody else's.
  static constexpr std::size_t max_waiting = 8;

  struct Entry {
    std::uint64_t connection;
    Datagram datagram;
    Instant arrived;
  };

  /// False if that connection has too many waiting.
  bool put(Entry entry);
  /// Replaces what `entries` holds.
  void take(std::vector<Entry>& entries);

 private:
  std::mutex mutex_;
  std::vector<Entry> entries_;
};

/// The server's UDP socket. It passes on only what a connection's key has sealed, and never
/// answers. The clocks read it many datagrams at a time, just before they close frames. A thread of
/// its own takes what is too much for them, as in a flood. Thread-safe.
class DatagramPort {
 public:
  /// A connection's datagrams go to its inbox for as long as this lasts.
  class Registration {
   public:
    Registration(DatagramPort& port, std::shared_ptr<DatagramInbox> inbox,
                 const Address& advertised);
    Registration(const Registration&) = delete;
    Registration& operator=(const Registration&) = delete;
    ~Registration();

    [[nodiscard]] const DatagramGrant& grant() const { return grant_; }

   private:
    DatagramPort& port_;
    DatagramGrant grant_;
  };

  explicit DatagramPort(Metrics& metrics);
  ~DatagramPort();

  /// `address` has a numeric host. Call it until it succeeds, before anything else.
  MaybeError bind(const Address& address);
  [[nodiscard]] bool is_bound() const { return socket_ >= 0; }
  [[nodiscard]] std::uint16_t port() const { return port_; }

  /// Brings what arrived before `time` to the inboxes, unless that would take long.
  void catch_up(Instant time);
  /// With one system call, on the caller's thread. What the socket has no room for is lost.
  void send(std::span<const Datagram> datagrams);

 private:
  struct Recipient {
    DatagramKey key;
    std::shared_ptr<DatagramInbox> inbox;
  };

  struct ReadBuffers;

  void read_for_ever();
  /// With `reading_` held. False if it has emptied the socket.
  bool read_batch();
  bool deliver(const DatagramRoute& route, ByteView bytes, Instant arrived);

  Metrics& metrics_;
  int socket_ = -1;
  bool ipv6_ = false;
  std::uint16_t port_ = 0;
  std::atomic<bool> closing_ = false;
  std::mutex mutex_;
  std::map<std::uint64_t, Recipient> recipients_;
  std::mutex reading_;
  std::unique_ptr<ReadBuffers> buffers_;
  std::atomic<Instant> emptied_at_;
  std::thread reader_;
};

}  // namespace pitwall
