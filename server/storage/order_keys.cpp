#include "server/storage/order_keys.hpp"

#include <fcntl.h>

#include "server/base/files.hpp"
#include "server/config/secrets.hpp"

// Before it is encrypted, a file is: key[32] body[32] match_id "\n" answer
namespace pitwall {

void OrderKeys::keep(const Order& order) const {
  std::string text(order.key.begin(), order.key.end());
  text.append(order.body.begin(), order.body.end()).append(order.match_id + '\n' + order.answer);
  const Bytes locked = lock_secret(secret_, text);
  ByteView rest = locked;
  std::error_code ignored;
  create_directories(folder_.orders(), ignored);
  const Descriptor file(folder_.orders() / to_hex(order.key), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  if (file) std::ignore = Disk().write(file, rest);
}

void OrderKeys::forget(const Digest& key) const {
  std::error_code ignored;
  remove(folder_.orders() / to_hex(key), ignored);
}

std::vector<OrderKeys::Order> OrderKeys::load(
    const std::function<bool(const std::string&)>& is_known) const {
  constexpr std::size_t head = 2 * sizeof(Digest);
  std::vector<Order> orders;
  for (const std::filesystem::path& path : paths_in(folder_.orders())) {
    const Result<Bytes> locked = read_file(path, 64 << 10);
    const std::string text = locked ? unlock_secret(secret_, *locked).value_or("") : "";
    const std::size_t line_end = text.find('\n', head);
    if (line_end == std::string::npos) {
      // It is torn, or of a key that is gone, or of another user's server in the same folder.
      remove_if_stale(path);
      continue;
    }
    Order order{.match_id = text.substr(head, line_end - head),
                .answer = text.substr(line_end + 1)};
    std::copy_n(text.begin(), sizeof(Digest), order.key.begin());
    std::copy_n(text.begin() + sizeof(Digest), sizeof(Digest), order.body.begin());
    is_known(order.match_id) ? orders.push_back(std::move(order)) : forget(order.key);
  }
  std::ranges::sort(orders, {}, &Order::match_id);
  return orders;
}

}  // namespace pitwall
