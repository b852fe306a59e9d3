#pragma once

#include <filesystem>

#include "pitwall/sim/result.hpp"
#include "server/base/loop.hpp"
#include "server/transport/stream.hpp"

struct ssl_ctx_st;  // NOLINT(readability-identifier-naming)

// TLS 1.2 and 1.3 over any stream, without OpenSSL's headers.
namespace pitwall {

struct TlsContext;

/// Gets the stream above a handshake, or why there is none. A handshake has no time limit of its
/// own: cut the stream beneath it.
using Opened = std::function<void(Result<std::shared_ptr<Stream>>)>;

/// Whose certificates a client believes: by default, the system's authorities.
class TlsTrust {
 public:
  /// Only those in a PEM file. An empty path gives the default.
  static Result<TlsTrust> load(const std::filesystem::path& authorities);

  /// Fails unless the server's certificate is for `host`, a name or an IP address.
  void connect(boost::asio::io_context& context, std::shared_ptr<Stream> stream,
               const std::string& host, Opened opened) const;
  /// Gives another library's OpenSSL context the same authorities, versions and ciphers.
  void apply_to(ssl_ctx_st* other) const;

 private:
  std::shared_ptr<TlsContext> context_;
};

/// A server's certificate and key.
class TlsIdentity {
 public:
  /// Both are PEM, and may be one file. An error's field is `tls_cert` or `tls_key`.
  static Result<TlsIdentity> load(const std::filesystem::path& chain,
                                  const std::filesystem::path& key);

  void accept(boost::asio::io_context& context, std::shared_ptr<Stream> stream,
              Opened opened) const;

 private:
  std::shared_ptr<TlsContext> context_;
};

}  // namespace pitwall
