#pragma once

#include <memory>

#include "protocol/message.hpp"

namespace pitwall {

/// One encoded message. Every player's queue shares it.
using Packet = std::shared_ptr<const Bytes>;

inline Packet make_packet(const Message& message) {
  return std::make_shared<const Bytes>(encode_message(message));
}

/// The way to one client. No call waits, and none calls back.
class Link {
 public:
  virtual ~Link() = default;
  virtual void send(Packet packet) = 0;
  /// Ends the link once what was sent has gone.
  virtual void close() = 0;

  void tell(const Message& message) { send(make_packet(message)); }
  void refuse(const Rejection& rejection) {
    tell(rejection);
    close();
  }
};

}  // namespace pitwall
