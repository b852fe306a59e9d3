#include "server/transport/tls.hpp"

#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/write.hpp>

#include "server/base/files.hpp"
#include "server/transport/stream_socket.hpp"

namespace pitwall {

namespace ssl = asio::ssl;

struct TlsContext : ssl::context {
  explicit TlsContext(method side) : ssl::context(side) {
    forbid_weak_choices(native_handle());
    if (side == tls_client) set_verify_mode(ssl::verify_peer);
    // Else OpenSSL would ask for a key's password on the terminal.
    set_password_callback([](std::size_t, password_purpose) { return std::string(); });
  }

  static void forbid_weak_choices(SSL_CTX* tls) {
    SSL_CTX_set_min_proto_version(tls, TLS1_2_VERSION);
    SSL_CTX_set_options(tls, SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_cipher_list(tls, "ECDHE+AESGCM:ECDHE+CHACHA20");
  }
};

namespace {

constexpr std::size_t max_pem_bytes = 4 << 20;

class TlsStream : public Stream, public std::enable_shared_from_this<TlsStream> {
 public:
  TlsStream(asio::io_context& context, std::shared_ptr<Stream> beneath, TlsContext& tls)
      : socket_(StreamSocket(context, std::move(beneath)), tls) {
    remote = socket_.next_layer().stream().remote;
  }

  void expect(std::string host) {
    // The dot that ends a full name is for the resolver: certificates and SNI never have it.
    if (host.size() > 1 && host.ends_with('.')) host.pop_back();
    SSL* session = socket_.native_handle();
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host.c_str()) == 1) return;
    SSL_set1_host(session, host.c_str());
    SSL_set_tlsext_host_name(session, host.c_str());
  }

  static void shake_hands(const std::shared_ptr<TlsStream>& self,
                          ssl::stream_base::handshake_type side, Opened opened) {
    self->socket_.async_handshake(side, [self, opened = std::move(opened)](ErrorCode error) {
      opened(error ? Result<std::shared_ptr<Stream>>(Error{"TLS", self->explain(error)})
                   : Result<std::shared_ptr<Stream>>(self));
    });
  }

  void read(ReadDone done) override {
    socket_.async_read_some(asio::buffer(buffer_),
                            [this, done = std::move(done)](ErrorCode error, std::size_t size) {
                              if (error.category() == asio::error::ssl_category) fault_ = error;
                              done(ByteView(buffer_).first(size));
                            });
  }
  /// Keeps itself alive, since a WebSocket's own ping is written with nobody holding the stream.
  void write(ByteView message, WriteDone done) override {
    asio::async_write(socket_, asio::buffer(message.data(), message.size()),
                      [self = shared_from_this(), done = std::move(done)](
                          ErrorCode error, std::size_t) { done(!error); });
  }
  /// Closes only our half. OpenSSL would wait for the other, unless it thinks that it has come.
  void finish(WriteDone done) override {
    SSL* session = socket_.native_handle();
    const int before = SSL_get_shutdown(session);
    SSL_set_shutdown(session, before | SSL_RECEIVED_SHUTDOWN);
    socket_.async_shutdown(
        [this, done = std::move(done)](ErrorCode) { socket_.next_layer().stream().finish(done); });
    SSL_set_shutdown(session, before | SSL_SENT_SHUTDOWN);
  }
  void cut() override { socket_.next_layer().close(); }
  [[nodiscard]] std::string fault() const override {
    return fault_ ? "TLS: " + fault_.message() : socket_.next_layer().stream().fault();
  }

 private:
  std::string explain(ErrorCode error) {
    if (const long verdict = SSL_get_verify_result(socket_.native_handle()); verdict != X509_V_OK) {
      return std::string("the certificate was refused: ") + X509_verify_cert_error_string(verdict);
    }
    const bool reason_known = error.category() == asio::error::ssl_category;
    return (reason_known ? error.message() : "the connection ended in the handshake") +
           "; does the other side speak TLS?";
  }

  ssl::stream<StreamSocket> socket_;
  std::array<std::uint8_t, socket_read_bytes> buffer_;
  ErrorCode fault_;
};

TlsContext& system_trust() {
  static const std::unique_ptr<TlsContext> context = [] {
    auto made = std::make_unique<TlsContext>(ssl::context::tls_client);
    SSL_CTX_set_default_verify_paths(made->native_handle());
    return made;
  }();
  return *context;
}

/// `use` takes the file's text, and throws if it is not `what`.
MaybeError use_pem(const std::filesystem::path& file, const char* what,
                   const std::function<void(asio::const_buffer)>& use) {
  const Result<std::string> text = read_text_file(file, max_pem_bytes);
  if (!text) return text.error();
  try {
    if (text->find("-----BEGIN") != std::string::npos) {
      use(asio::buffer(*text));
      return std::nullopt;
    }
  } catch (const boost::system::system_error& error) {
    return Error{file.string(), std::string("is not ") + what + ": " + error.code().message()};
  }
  return Error{file.string(), std::string("is not ") + what + ": it has no -----BEGIN line"};
}

}  // namespace

Result<TlsTrust> TlsTrust::load(const std::filesystem::path& authorities) {
  TlsTrust trust;
  if (authorities.empty()) return trust;
  trust.context_ = std::make_shared<TlsContext>(ssl::context::tls_client);
  const MaybeError error = use_pem(authorities, "a PEM certificate", [&](asio::const_buffer pem) {
    trust.context_->add_certificate_authority(pem);
  });
  if (error) return *error;
  return trust;
}

void TlsTrust::connect(asio::io_context& context, std::shared_ptr<Stream> stream,
                       const std::string& host, Opened opened) const {
  const auto secured = std::make_shared<TlsStream>(context, std::move(stream),
                                                   context_ ? *context_ : system_trust());
  secured->expect(host);
  TlsStream::shake_hands(secured, ssl::stream_base::client, std::move(opened));
}

void TlsTrust::apply_to(SSL_CTX* other) const {
  TlsContext& own = context_ ? *context_ : system_trust();
  TlsContext::forbid_weak_choices(other);
  SSL_CTX_set1_verify_cert_store(other, SSL_CTX_get_cert_store(own.native_handle()));
}

Result<TlsIdentity> TlsIdentity::load(const std::filesystem::path& chain,
                                      const std::filesystem::path& key) {
  TlsIdentity identity;
  TlsContext& tls = *(identity.context_ = std::make_shared<TlsContext>(ssl::context::tls_server));
  MaybeError error = use_pem(chain, "a PEM certificate",
                             [&](asio::const_buffer pem) { tls.use_certificate_chain(pem); });
  if (error) return Error{"tls_cert", error->message()};
  error = use_pem(key, "the certificate's key in PEM, without a password",
                  [&](asio::const_buffer pem) { tls.use_private_key(pem, ssl::context::pem); });
  if (error) return Error{"tls_key", error->message()};
  if (SSL_CTX_check_private_key(tls.native_handle()) != 1) {
    return Error{"tls_key", key.string() + ": is not the certificate's key"};
  }
  return identity;
}

void TlsIdentity::accept(asio::io_context& context, std::shared_ptr<Stream> stream,
                         Opened opened) const {
  TlsStream::shake_hands(std::make_shared<TlsStream>(context, std::move(stream), *context_),
                         ssl::stream_base::server, std::move(opened));
}

}  // namespace pitwall
