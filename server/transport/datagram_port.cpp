#include "server/transport/datagram_port.hpp"

#include <netdb.h>
#include <poll.h>
#include <pthread.h>
#include <sodium.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "server/transport/datagram_envelope.hpp"

namespace pitwall {
namespace {

constexpr std::size_t datagram_batch = 64;
/// Bounds what a flood can add to a tick.
constexpr int max_batches_per_catch_up = 4;
/// Short enough for the least buffer that Linux grants.
constexpr std::chrono::milliseconds reader_nap(10);
/// The system may grant less.
constexpr int datagram_buffer_bytes = 4 << 20;

void set_socket_option(int socket, int level, int name, int value) {
  setsockopt(socket, level, name, &value, sizeof value);
}

/// Gives the socket, or -1 with `errno` set.
int bind_datagram_socket(const addrinfo& local) {
  const int bound = socket(local.ai_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  if (bound < 0) return bound;
  if (local.ai_family == AF_INET6) {
    set_socket_option(bound, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    set_socket_option(bound, IPPROTO_IPV6, IPV6_RECVPKTINFO, 1);
  } else {
    set_socket_option(bound, IPPROTO_IP, IP_PKTINFO, 1);
  }
  set_socket_option(bound, SOL_SOCKET, SO_RCVBUF, datagram_buffer_bytes);
  set_socket_option(bound, SOL_SOCKET, SO_SNDBUF, datagram_buffer_bytes);
  set_socket_option(bound, SOL_SOCKET, SO_TIMESTAMPNS, 1);
  if (::bind(bound, local.ai_addr, local.ai_addrlen) == 0) return bound;
  const int error = errno;
  close(bound);
  errno = error;
  return -1;
}

}  // namespace

bool DatagramInbox::put(Entry entry) {
  const std::lock_guard lock(mutex_);
  if (std::ranges::count(entries_, entry.connection, &Entry::connection) >=
      std::ptrdiff_t{max_waiting})
    return false;
  entries_.push_back(std::move(entry));
  return true;
}

void DatagramInbox::take(std::vector<Entry>& entries) {
  entries.clear();
  const std::lock_guard lock(mutex_);
  entries.swap(entries_);
}

DatagramPort::Registration::Registration(DatagramPort& port, std::shared_ptr<DatagramInbox> inbox,
                                         const Address& advertised)
    : port_(port), grant_{{advertised.host, advertised.port, port.port_}} {
  randombytes_buf(grant_.offer.key.data(), grant_.offer.key.size());
  randombytes_buf(grant_.token_key.data(), grant_.token_key.size());
  const Recipient recipient{grant_.offer.key, std::move(inbox)};
  const std::lock_guard lock(port_.mutex_);
  do {
    randombytes_buf(&grant_.offer.connection, sizeof grant_.offer.connection);
  } while (!port_.recipients_.emplace(grant_.offer.connection, recipient).second);
}

DatagramPort::Registration::~Registration() {
  const std::lock_guard lock(port_.mutex_);
  port_.recipients_.erase(grant_.offer.connection);
}

struct DatagramPort::ReadBuffers {
  // One byte more, so that a datagram which is too long is seen to be.
  std::array<std::array<std::uint8_t, max_datagram_bytes + 1>, datagram_batch> rooms;
  std::array<DatagramEnvelope, datagram_batch> envelopes;
  std::array<mmsghdr, datagram_batch> headers;
  std::size_t used = datagram_batch;  ///< How many headers must be made anew.
};

DatagramPort::DatagramPort(Metrics& metrics)
    : metrics_(metrics), buffers_(std::make_unique<ReadBuffers>()) {}

DatagramPort::~DatagramPort() {
  if (!is_bound()) return;
  closing_ = true;
  shutdown(socket_, SHUT_RD);
  reader_.join();
  close(socket_);
}

MaybeError DatagramPort::bind(const Address& address) {
  const std::string failure = "cannot listen for UDP on " + address.text() + ": ";
  const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_DGRAM};
  addrinfo* found = nullptr;
  if (const int error =
          getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &found)) {
    return Error{"", failure + gai_strerror(error)};
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> local(found, freeaddrinfo);
  socket_ = bind_datagram_socket(*local);
  if (!is_bound()) return Error{"", failure + std::generic_category().message(errno)};
  ipv6_ = local->ai_family == AF_INET6;
  // Both families keep the port in the same place.
  sockaddr_in6 given{};
  socklen_t size = sizeof given;
  getsockname(socket_, reinterpret_cast<sockaddr*>(&given), &size);
  port_ = ntohs(given.sin6_port);
  reader_ = std::thread([this] { read_for_ever(); });
  pthread_setname_np(reader_.native_handle(), "udp");
  return std::nullopt;
}

void DatagramPort::read_for_ever() {
  // Some sandboxes do not wake a reader on `shutdown`.
  constexpr int patience_ms = 1000;
  pollfd readable{.fd = socket_, .events = POLLIN};
  while (!closing_) {
    std::unique_lock lock(reading_);
    if (read_batch()) continue;
    lock.unlock();
    // Waking for each datagram would cost more than all else that is done with it.
    std::this_thread::sleep_for(reader_nap);
    poll(&readable, 1, patience_ms);
  }
}

void DatagramPort::catch_up(Instant time) {
  if (!is_bound() || emptied_at_.load() >= time) return;
  // If another thread is reading, what it has in hand takes the next frame.
  const std::unique_lock lock(reading_, std::try_to_lock);
  for (int batch = 0; lock && batch < max_batches_per_catch_up && read_batch();) ++batch;
}

bool DatagramPort::read_batch() {
  auto& [rooms, envelopes, headers, used] = *buffers_;
  for (std::size_t i = 0; i < used; ++i) headers[i].msg_hdr = envelopes[i].for_receiving(rooms[i]);
  const Instant now = std::chrono::steady_clock::now();
  const auto wall_now = std::chrono::system_clock::now();
  used = static_cast<std::size_t>(
      std::max(recvmmsg(socket_, headers.data(), datagram_batch, MSG_DONTWAIT, nullptr), 0));
  for (std::size_t i = 0; i < used; ++i) {
    const ByteView bytes = ByteView(rooms[i]).first(headers[i].msg_len);
    const DatagramEnvelope::Metadata metadata = envelopes[i].metadata(headers[i].msg_hdr);
    // The kernel's stamp is by the wall clock, which may have been set meanwhile.
    const Duration age =
        std::clamp<Duration>(wall_now - metadata.time.value_or(wall_now), {}, 2 * reader_nap);
    const bool taken = deliver(metadata.route, bytes, now - age);
    metrics_.count(taken ? Metrics::Count::datagram_in : Metrics::Count::datagram_refused);
    metrics_.count(Metrics::Count::udp_bytes_in, bytes.size());
  }
  if (used < datagram_batch) emptied_at_ = now;
  return used == datagram_batch;
}

bool DatagramPort::deliver(const DatagramRoute& route, ByteView bytes, Instant arrived) {
  const std::optional<std::uint64_t> connection = claimed_connection(bytes);
  if (!connection) return false;
  const std::lock_guard lock(mutex_);
  const auto found = recipients_.find(*connection);
  if (found == recipients_.end() || !sealed_by_client(bytes, found->second.key)) return false;
  return found->second.inbox->put({*connection, {route, {bytes.begin(), bytes.end()}}, arrived});
}

void DatagramPort::send(std::span<const Datagram> datagrams) {
  if (datagrams.empty()) return;
  constexpr std::size_t send_batch = 16;
  std::array<DatagramEnvelope, send_batch> envelopes;
  std::array<mmsghdr, send_batch> headers{};
  while (!datagrams.empty()) {
    const std::size_t count = std::min(datagrams.size(), send_batch);
    for (std::size_t i = 0; i < count; ++i)
      headers[i].msg_hdr = envelopes[i].for_sending(datagrams[i], ipv6_);
    const auto sent = static_cast<std::size_t>(
        std::max(sendmmsg(socket_, headers.data(), static_cast<unsigned>(count), MSG_DONTWAIT), 0));
    std::uint64_t bytes = 0;
    for (std::size_t i = 0; i < sent; ++i) bytes += headers[i].msg_len;
    metrics_.count(Metrics::Count::datagram_out, sent);
    metrics_.count(Metrics::Count::udp_bytes_out, bytes);
    // One that fails, as for want of a route, must not hold back those after it.
    datagrams = datagrams.subspan(std::max<std::size_t>(sent, 1));
  }
}

}  // namespace pitwall
