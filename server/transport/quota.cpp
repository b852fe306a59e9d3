#include "server/transport/quota.hpp"

#include <map>
#include <mutex>

namespace pitwall {

struct Quota::Held {
  std::mutex mutex;
  std::size_t in_all = 0;
  std::map<std::string, std::size_t> by_client;  ///< Only of those that hold some.
};

Quota::Quota(std::size_t in_all, std::size_t per_client)
    : in_all_(in_all), per_client_(per_client), held_(std::make_shared<Held>()) {}

Quota::Permit Quota::take(std::size_t amount, const std::string& client) {
  {
    const std::lock_guard lock(held_->mutex);
    const std::size_t own = held_->by_client.contains(client) ? held_->by_client.at(client) : 0;
    if (amount > in_all_ - held_->in_all || amount > per_client_ - own) return nullptr;
    held_->in_all += amount;
    held_->by_client[client] += amount;
  }
  return {held_.get(), [held = held_, amount, client](void*) {
            const std::lock_guard lock(held->mutex);
            held->in_all -= amount;
            held->by_client[client] -= amount;
            if (held->by_client[client] == 0) held->by_client.erase(client);
          }};
}

}  // namespace pitwall
