#include "server/storage/lobby_orders.hpp"

#include "server/base/files.hpp"

// A file is: first_id " " start_key "\n" json
namespace pitwall {

void LobbyOrders::keep(const Order& order) const {
  std::error_code ignored;
  create_directories(root_, ignored);
  std::ignore = write_file(root_ / order.match_id,
                           order.first_id + ' ' + order.start_key + '\n' + order.json);
}

void LobbyOrders::forget(const std::string& match_id) const {
  std::error_code ignored;
  remove(root_ / match_id, ignored);
}

std::vector<LobbyOrders::Order> LobbyOrders::load() const {
  std::vector<Order> orders;
  for (const std::filesystem::path& path : paths_in(root_)) {
    const Result<Bytes> bytes = read_file(path, 4 << 10);
    const std::string text = bytes ? std::string(bytes->begin(), bytes->end()) : "";
    const std::size_t space = text.find(' ');
    const std::size_t line_end = text.find('\n', space);
    if (line_end == std::string::npos || !is_plain_id(path.filename().string())) continue;
    orders.push_back({.match_id = path.filename().string(),
                      .first_id = text.substr(0, space),
                      .start_key = text.substr(space + 1, line_end - space - 1),
                      .json = text.substr(line_end + 1)});
  }
  std::ranges::sort(orders, {}, &Order::match_id);
  return orders;
}

}  // namespace pitwall
