#pragma once

#include <string>
#include <vector>

#include "client/offline_drivers.hpp"
#include "server/content/content.hpp"

// The values of the flags that set up a race. Each throws a `Failure` that names its flag.
namespace pitwall::cli {

std::vector<std::string> split_car_list(std::string_view list);
/// It must be in the class of the rules.
CarSpec load_legal_car(const std::string& name, const Rules& rules, Warnings& warnings);
std::vector<std::uint8_t> parse_grid(std::string_view list);
/// One name stands for every seat, and `bot` for the best one. `counted_by` words where the number
/// of seats comes from.
std::vector<Driver> parse_drivers(std::string_view list, std::size_t seats,
                                  std::string_view counted_by);
std::vector<Skill> parse_skills(std::string_view list);
BotStrength parse_bot_strength(std::string_view flag, const std::string& name);

}  // namespace pitwall::cli
