#pragma once

#include <sys/types.h>

#include <functional>
#include <nlohmann/json.hpp>

#include "tests/protocol/samples.hpp"
#include "tests/server/transport/dialer.hpp"

namespace pitwall::e2e {

using Catch::Contains;
using Json = nlohmann::json;
using samples::must;
using Strings = std::vector<std::string>;

/// Fails the test if that takes a minute.
void wait_until(const std::function<bool()>& condition);

/// One run of the program, in a folder of its own, with only the given variables. Unless they name
/// another state folder, it shares its test's.
class Process {
 public:
  explicit Process(Strings arguments, Strings variables = {},
                   const std::string& program = PITWALL_PROGRAM);
  ~Process();

  void signal(int number) const;
  /// The exit status, or the negative of the signal that ended it.
  int wait();
  [[nodiscard]] bool has_ended();
  [[nodiscard]] std::string out() const;
  [[nodiscard]] std::string err() const;
  /// Waits, and gives all of stdout as one value.
  Json json();
  [[nodiscard]] pid_t id() const { return id_; }

  const testing::Scratch scratch;

 private:
  pid_t id_ = 0;
  std::optional<int> status_;
};

/// A client's socket, in text.
class Peer {
 public:
  explicit Peer(const Address& address);
  void write(std::string_view text);
  /// Exactly that many bytes.
  std::string read(std::size_t size);
  std::string read_through(std::string_view ending);
  std::string read_to_end();

 private:
  bool fill();

  Dialer dialer_;
  std::string unread_;
};

std::string text_of(ByteView bytes);
Bytes bytes_of(std::string_view text);

struct Reply {
  int status = 0;
  std::string body;
  std::string head;
  [[nodiscard]] Json json() const { return Json::parse(body); }
};

/// `pitwall serve` with the track `sprint`.
class TestServer : public Process {
 public:
  explicit TestServer(const Strings& flags = {}, Strings variables = {});

  /// `line` is the method and the path. Each of `headers` ends in CRLF.
  [[nodiscard]] Reply http(const std::string& line, const std::string& body = {},
                           const std::string& headers = {}) const;
  /// Gives the answer to a match, on `sprint` unless it names a track.
  [[nodiscard]] Json create(Json order) const;
  /// One of the server's own bots, running at real pace for longer than any test.
  Json start_long_race() const;
  [[nodiscard]] Json status(const Json& match) const;
  Json wait_for_end(const Json& match) const;
  void wait_for_frame(const Json& match, int frame) const;
  [[nodiscard]] std::string replay(const Json& match) const;
  [[nodiscard]] double metric(const std::string& series) const;
  [[nodiscard]] Process bot(Strings flags = {}) const;

  Address listen;
  Address web;
  Address admin;
};

}  // namespace pitwall::e2e
