#include "server/storage/keys.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <sodium.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <sstream>

#include "server/base/files.hpp"
#include "server/config/secrets.hpp"
#include "server/content/field.hpp"
#include "server/storage/disk.hpp"

namespace pitwall {
namespace {

using KeyBytes = std::array<std::uint8_t, 32>;
using OwnedBio = std::unique_ptr<BIO, decltype(&BIO_free)>;
using OwnedKey = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;

/// OpenSSL's functions for one half of a key pair.
struct PemKind {
  std::string_view label;
  decltype(&PEM_read_bio_PUBKEY) read;
  int (*write)(BIO*, const EVP_PKEY*);
  decltype(&EVP_PKEY_new_raw_public_key) from_bytes;
  decltype(&EVP_PKEY_get_raw_public_key) to_bytes;
};
constexpr PemKind public_pem{"PUBLIC KEY", PEM_read_bio_PUBKEY, PEM_write_bio_PUBKEY,
                             EVP_PKEY_new_raw_public_key, EVP_PKEY_get_raw_public_key};
constexpr PemKind private_pem{"PRIVATE KEY", PEM_read_bio_PrivateKey,
                              [](BIO* out, const EVP_PKEY* key) {
                                return PEM_write_bio_PrivateKey(out, key, nullptr, nullptr, 0,
                                                                nullptr, nullptr);
                              },
                              EVP_PKEY_new_raw_private_key, EVP_PKEY_get_raw_private_key};

std::string to_pem(const PemKind& kind, const KeyBytes& bytes) {
  const OwnedKey key(kind.from_bytes(EVP_PKEY_ED25519, nullptr, bytes.data(), bytes.size()),
                     EVP_PKEY_free);
  const OwnedBio out(BIO_new(BIO_s_mem()), BIO_free);
  if (!key || !out || kind.write(out.get(), key.get()) != 1)
    throw std::runtime_error("OpenSSL cannot write an Ed25519 key");
  char* text = nullptr;
  const auto size = static_cast<std::size_t>(BIO_get_mem_data(out.get(), &text));
  return {text, size};
}

/// The first key of that kind in `text`. One that was pasted may be indented, or all on one line.
std::optional<KeyBytes> from_pem(const PemKind& kind, std::string_view text) {
  const std::string opening = fmt::format("-----BEGIN {}-----", kind.label);
  const std::string closing = fmt::format("-----END {}-----", kind.label);
  const std::size_t begin = text.find(opening);
  const std::size_t end = text.find(closing, begin);
  if (end == std::string_view::npos || end < begin + opening.size()) return std::nullopt;
  std::string body(text.substr(0, end).substr(begin + opening.size()));
  std::erase_if(
      body, [](char c) { return std::string_view(" \t\r\n").find(c) != std::string_view::npos; });
  const std::string pem = fmt::format("{}\n{}\n{}\n", opening, body, closing);
  const OwnedBio in(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
  const auto no_passphrase = [](char*, int, int, void*) { return -1; };
  const OwnedKey key(kind.read(in.get(), nullptr, no_passphrase, nullptr), EVP_PKEY_free);
  KeyBytes bytes{};
  std::size_t size = bytes.size();
  const bool good = key && EVP_PKEY_get_id(key.get()) == EVP_PKEY_ED25519 &&
                    kind.to_bytes(key.get(), bytes.data(), &size) == 1;
  ERR_clear_error();
  return good ? std::optional(bytes) : std::nullopt;
}

std::optional<KeyBytes> key_from_hex(std::string_view text) {
  KeyBytes key{};
  std::size_t size = 0;
  const int status =
      sodium_hex2bin(key.data(), key.size(), text.data(), text.size(), " \t\r", &size, nullptr);
  return status == 0 && size == key.size() ? std::optional(key) : std::nullopt;
}

/// The answer of `GET /v1/key`.
std::optional<KeyBytes> key_from_json(const std::string& text) {
  try {
    return key_from_hex(Field::parse({"key", text}, nullptr)["public_key"].text());
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

/// The file appears whole or not at all, and of two servers that make it at once only one does.
std::error_code create_secret_file(const std::filesystem::path& file, std::string_view text) {
  const std::filesystem::path draft = file.string() + "." + random_hex(4) + ".part";
  const Descriptor opened(draft, O_WRONLY | O_CREAT | O_EXCL, 0600);
  if (!opened) return last_system_error();
  Disk disk;
  std::error_code error =
      disk.store(opened, {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
  // File systems offer one of these two, or both.
  if (!error && ::link(draft.c_str(), file.c_str()) != 0 &&
      ::renameat2(AT_FDCWD, draft.c_str(), AT_FDCWD, file.c_str(), RENAME_NOREPLACE) != 0) {
    error = last_system_error();
  }
  ::unlink(draft.c_str());
  return error ? error : disk.sync_folder(file.parent_path());
}

Result<std::vector<PublicKey>> parse_public_keys(const std::string& text) {
  if (text.find(private_pem.label) != std::string::npos) {
    return Error{"",
                 "is a secret key; give its public half, which `pitwall keygen --public` prints"};
  }
  std::vector<PublicKey> keys;
  std::istringstream lines(text);
  std::string entry;
  std::size_t number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    entry += line.substr(0, line.find('#'));
    if (entry.find_first_not_of(" \t\r") == std::string::npos) continue;
    const bool is_pem = entry.find("-----BEGIN") != std::string::npos;
    const bool is_json = entry.find('{') != std::string::npos;
    const bool is_unfinished =
        (is_pem || is_json) && entry.find(is_pem ? "-----END" : "}") == std::string::npos;
    if (is_unfinished && lines.peek() != EOF) continue;
    const std::optional<KeyBytes> key = is_pem    ? from_pem(public_pem, entry)
                                        : is_json ? key_from_json(entry)
                                                  : key_from_hex(entry);
    if (!key) {
      return Error{"", fmt::format("line {}: not an Ed25519 public key, as PEM, as 64 hexadecimal "
                                   "digits or as the answer of GET /v1/key",
                                   number)};
    }
    keys.push_back(*key);
    entry.clear();
  }
  return keys;
}

}  // namespace

Result<std::string> load_or_make_secret(const std::filesystem::path& file) {
  const std::error_code error =
      may_exist(file) ? std::error_code() : create_secret_file(file, random_hex(32) + '\n');
  // Another server may have made it in the meantime.
  if (error && error != std::errc::file_exists)
    return Error{file.string(), "cannot write: " + error.message()};
  const Result<std::string> text = read_text_file(file, max_key_file_bytes);
  if (!text) return text.error();
  const std::optional<KeyBytes> secret = key_from_hex(text->substr(0, text->find('\n')));
  if (!secret) return Error{file.string(), "must hold 64 hexadecimal digits"};
  return to_hex(*secret);
}

std::filesystem::path public_key_path(const std::filesystem::path& key_file) {
  return key_file.string() + ".pub";
}

std::string public_key_pem(const PublicKey& key) { return to_pem(public_pem, key); }

std::string public_key_line(const PublicKey& key) {
  return fmt::format("{}  # key {}", to_hex(key), key_id(key));
}

Result<SigningKey> make_signing_key(const std::filesystem::path& file) {
  const KeyBytes seed = key_from_hex(random_hex(sizeof(KeyBytes))).value();
  return store_signing_key(file, to_pem(private_pem, seed));
}

Result<SigningKey> store_signing_key(const std::filesystem::path& file, std::string_view text) {
  Result<SigningKey> key = parse_signing_key(file, text);
  if (!key) return key;
  std::error_code error;
  if (exists(file, error)) return Error{file.string(), "exists, and a key is never written over"};
  // It may be all that is left of a retired key, and old replays need it.
  const std::filesystem::path public_file = public_key_path(file);
  if (exists(public_file, error)) {
    return Error{public_file.string(), "exists, and old replays may need it; move it away first"};
  }
  if (file.has_parent_path()) create_directories(file.parent_path(), error);
  if (!error) error = create_secret_file(file, text);
  if (error) return Error{file.string(), "cannot make a key: " + error.message()};
  if (MaybeError failure = write_file(public_file, public_key_pem(key->public_key()))) {
    return *std::move(failure);
  }
  return key;
}

Result<SigningKey> load_signing_key(const std::filesystem::path& file) {
  const Result<std::string> text = read_text_file(file, max_key_file_bytes);
  if (!text) return text.error();
  return parse_signing_key(file, *text);
}

Result<SigningKey> parse_signing_key(const std::filesystem::path& file, std::string_view text) {
  if (const std::optional<KeyBytes> seed = from_pem(private_pem, text)) return SigningKey(*seed);
  if (from_pem(public_pem, text)) return Error{file.string(), "is a public key, which cannot sign"};
  return Error{file.string(),
               "is not an Ed25519 key in PEM without a passphrase; `pitwall keygen` makes one"};
}

Result<std::vector<PublicKey>> read_public_key_file(const std::filesystem::path& file) {
  const Result<std::string> text = read_text_file(file, max_key_file_bytes);
  if (!text) return text.error();
  Result<std::vector<PublicKey>> keys = parse_public_keys(*text);
  if (!keys) return Error{file.string(), keys.error().cause};
  return keys;
}

Result<std::vector<PublicKey>> load_public_keys(const std::string& argument) {
  if (const std::optional<KeyBytes> key = key_from_hex(argument)) return std::vector{*key};
  if (const std::optional<KeyBytes> key = key_from_json(argument)) return std::vector{*key};
  std::error_code ignored;
  if (argument.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos &&
      !std::filesystem::exists(argument, ignored)) {
    return Error{argument,
                 "is neither a file nor the 64 digits of a public key; a key's id has 16, and "
                 "cannot check a signature"};
  }
  Result<std::vector<PublicKey>> keys = read_public_key_file(argument);
  if (keys && keys->empty()) return Error{argument, "holds no key"};
  return keys;
}

}  // namespace pitwall
