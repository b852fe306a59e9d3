#include "server/content/json_tree.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include <nlohmann/json.hpp>

namespace pitwall {
namespace {

/// Takes only text that has been checked.
class TreeBuilder : public nlohmann::json::json_sax_t {
 public:
  TreeBuilder(nlohmann::json& root, std::span<const std::string_view> triple_keys)
      : root_(root), triple_keys_(triple_keys) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(std::int64_t value) override { return add_number(value); }
  bool number_unsigned(std::uint64_t value) override { return add_number(value); }
  bool number_float(double value, const std::string& /*text*/) override {
    return add_number(value);
  }
  bool string(std::string& value) override { return add(value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(nlohmann::json::object()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool start_array(std::size_t /*size*/) override {
    if (packing()) {
      open_.push_back(open_.back());
      return true;
    }
    const bool triples =
        !open_.empty() && open_.back()->is_object() && std::ranges::count(triple_keys_, key_) > 0;
    return open(triples ? nlohmann::json::binary({}) : nlohmann::json::array());
  }

  bool key(std::string& name) override {
    key_ = name;
    return true;
  }

  bool parse_error(std::size_t /*bytes_read*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*complaint*/) override {
    return false;
  }

 private:
  [[nodiscard]] bool packing() const { return !open_.empty() && open_.back()->is_binary(); }

  nlohmann::json& place(nlohmann::json value) {
    if (open_.empty()) return root_ = std::move(value);
    nlohmann::json& holder = *open_.back();
    if (holder.is_array()) return holder.emplace_back(std::move(value));
    return holder[key_] = std::move(value);
  }

  bool add(nlohmann::json value) {
    place(std::move(value));
    return true;
  }

  template <class Number>
  bool add_number(Number value) {
    if (!packing()) return add(value);
    using Bytes = std::array<std::uint8_t, sizeof(double)>;
    const auto bytes = std::bit_cast<Bytes>(static_cast<double>(value));
    binary_t& packed = open_.back()->get_binary();
    const std::size_t end = packed.size();
    packed.resize(end + bytes.size());
    std::copy(bytes.begin(), bytes.end(), packed.data() + end);
    return true;
  }

  bool open(nlohmann::json holder) {
    open_.push_back(&place(std::move(holder)));
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  nlohmann::json& root_;
  std::span<const std::string_view> triple_keys_;
  std::vector<nlohmann::json*> open_;
  std::string key_;
};

}  // namespace

Result<nlohmann::json> parse_json(std::string_view text, const JsonLimits& limits) {
  if (MaybeError error = check_json_syntax(text, limits)) return *std::move(error);
  nlohmann::json root;
  TreeBuilder builder(root, limits.triple_keys);
  nlohmann::json::sax_parse(text, &builder, nlohmann::json::input_format_t::json, /*strict=*/true,
                            /*ignore_comments=*/true);
  return Result<nlohmann::json>(std::move(root));
}

}  // namespace pitwall
