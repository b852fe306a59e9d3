#include "server/cli/race_flags.hpp"

#include <fmt/core.h>

#include "server/base/failure.hpp"
#include "server/base/numbers.hpp"
#include "server/base/spelling.hpp"

namespace pitwall::cli {
namespace {

/// `lack` words an empty item, given its index.
std::vector<std::string> split_commas(std::string_view list, fmt::format_string<std::size_t> lack) {
  std::vector<std::string> names;
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    const std::string_view item = list.substr(start, end - start);
    const std::size_t first = item.find_first_not_of(' ');
    if (first == std::string_view::npos) {
      throw Failure(fmt::format("{} in \"{}\"", fmt::format(lack, names.size()), list));
    }
    names.emplace_back(item.substr(first, item.find_last_not_of(' ') + 1 - first));
    start = end + 1;
  }
  return names;
}

/// The word's index among `names`, in any case.
std::size_t index_among(std::span<const std::string_view> names, std::string_view word,
                        std::string_view flag, std::string_view noun) {
  const auto found = std::ranges::find(names, lower_case(word));
  if (found == names.end()) {
    throw Failure(fmt::format("{}: unknown {} \"{}\"; {}", flag, noun, word, suggest(word, names)));
  }
  return found - names.begin();
}

}  // namespace

CarSpec load_legal_car(const std::string& name, const Rules& rules, Warnings& warnings) {
  CarSpec car = or_fail(load_car(name, {}, &warnings));
  if (const MaybeError error = check_race_limits(car, rules)) or_fail(in_file(name, *error));
  return car;
}

std::vector<std::string> split_car_list(std::string_view list) {
  return split_commas(list, "--cars: seat {} has no car");
}

std::vector<std::uint8_t> parse_grid(std::string_view list) {
  std::vector<std::uint8_t> grid;
  for (const std::string& item : split_commas(list, "--grid: slot {} has no seat")) {
    const auto seat = parse_number<std::uint32_t>(item);
    if (!seat || *seat >= max_race_seats) {
      throw Failure(fmt::format("--grid: \"{}\" is not the number of a seat", item));
    }
    grid.push_back(static_cast<std::uint8_t>(*seat));
  }
  return grid;
}

std::vector<Driver> parse_drivers(std::string_view list, std::size_t seats,
                                  std::string_view counted_by) {
  std::vector<Driver> drivers;
  for (const std::string& item : split_commas(list, "--drivers: seat {} has no driver")) {
    const std::string name = lower_case(item) == "bot" ? "expert" : item;
    drivers.push_back(static_cast<Driver>(index_among(driver_names, name, "--drivers", "driver")));
  }
  if (drivers.size() == 1) drivers.resize(seats, Driver{drivers.front()});
  if (drivers.size() == seats) return drivers;
  throw Failure(fmt::format("--drivers: lists {}, but {} {}", drivers.size(), counted_by, seats));
}

std::vector<Skill> parse_skills(std::string_view list) {
  std::vector<Skill> skills;
  for (const std::string& item : split_commas(list, "--skills: item {} is empty")) {
    const auto skill = static_cast<Skill>(index_among(skill_names, item, "--skills", "skill"));
    if (std::ranges::count(skills, skill) == 0) skills.push_back(skill);
  }
  return skills;
}

BotStrength parse_bot_strength(std::string_view flag, const std::string& name) {
  return static_cast<BotStrength>(index_among(bot_strength_names, name, flag, "strength"));
}

}  // namespace pitwall::cli
