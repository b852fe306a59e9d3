#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "pitwall/sim/result.hpp"
#include "server/base/console.hpp"
#include "server/base/failure.hpp"

// A command is one file, NAME_command.cpp, that defines
// `std::unique_ptr<Command> pitwall::cli::make_NAME_command()`. The build finds it by its name.
namespace pitwall::cli {

/// Ends the command unless it may write `output`, which `flag` named. It may not replace one of its
/// `inputs`, nor a file whose name shows it to be a user's work of another kind than `extension`.
void check_output(std::string_view flag, const std::optional<std::string>& output,
                  std::string_view extension, const std::vector<std::string>& inputs);

/// Ends the command with an error that names `subject`, a flag or a file, unless there is a value.
template <class T>
T or_fail_at(const std::string& subject, Result<T> result) {
  if (!result) throw Failure(subject + ": " + result.error().message());
  return *std::move(result);
}

/// One for each core that this process may use.
std::size_t default_threads();

/// One thing that a command takes. A name without dashes is positional, and goes by its
/// placeholder.
struct Flag {
  enum class Takes { nothing, one, many };
  std::string name;
  std::string help;
  std::string placeholder;
  Takes takes = Takes::one;
  bool is_required = false;
  /// Called with each value. Throws `Failure` for one that it cannot use.
  std::function<void(const std::string&)> store;

  void required() { is_required = true; }
};

/// Where a command declares its help and its flags. A target keeps its value unless the flag is
/// given, and may be a `std::optional`.
class Flags {
 public:
  /// The first line sums the command up. `--help` prints the rest below the flags.
  void describe(std::string_view text) { description_ = text; }

  Flag& toggle(std::string name, bool& target, std::string help) {
    return add({std::move(name), std::move(help), "", Flag::Takes::nothing, false,
                [&target](const std::string&) { target = true; }});
  }

  template <class Target>
  Flag& text(std::string name, std::string placeholder, Target& target, std::string help) {
    return add({std::move(name), std::move(help), std::move(placeholder), Flag::Takes::one, false,
                [&target](const std::string& value) { target = value; }});
  }

  /// A flag that may be repeated, or all the positional arguments.
  Flag& list(std::string name, std::string placeholder, std::vector<std::string>& target,
             std::string help) {
    return add({std::move(name), std::move(help), std::move(placeholder), Flag::Takes::many, false,
                [&target](const std::string& value) { target.push_back(value); }});
  }

  /// A whole number from `least` to `most`.
  template <class Target>
  Flag& number(const std::string& name, Target& target, std::uint64_t least, std::uint64_t most,
               std::string help) {
    return add({name, std::move(help), range(least, most), Flag::Takes::one, false,
                [&target, name, least, most](const std::string& value) {
                  assign(target, whole_number(name, value, least, most));
                }});
  }

  template <class Target>
  Flag& choice(const std::string& name, Target& target, const std::vector<std::string>& choices,
               std::string help) {
    return add({name, std::move(help), either(choices), Flag::Takes::one, false,
                [&target, name, choices](const std::string& value) {
                  target = one_of(name, value, choices);
                }});
  }

  [[nodiscard]] std::string_view description() const { return description_; }
  [[nodiscard]] const std::vector<Flag>& all() const { return flags_; }

 private:
  template <class Number>
  static void assign(Number& target, std::uint64_t value) {
    target = static_cast<Number>(value);
  }
  template <class Number>
  static void assign(std::optional<Number>& target, std::uint64_t value) {
    target = static_cast<Number>(value);
  }
  static std::uint64_t whole_number(const std::string& name, const std::string& value,
                                    std::uint64_t least, std::uint64_t most);
  static std::string range(std::uint64_t least, std::uint64_t most);
  static std::string either(const std::vector<std::string>& choices);
  static std::string one_of(const std::string& name, const std::string& value,
                            const std::vector<std::string>& choices);
  Flag& add(Flag flag) { return flags_.emplace_back(std::move(flag)); }

  std::string_view description_;
  std::vector<Flag> flags_;
};

class Command {
 public:
  virtual ~Command() = default;
  /// `--json` and `--help` are added for every command.
  virtual void declare(Flags& flags) = 0;
  virtual Exit run(Console& console) = 0;
};

}  // namespace pitwall::cli
