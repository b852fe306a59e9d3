// The only file that includes CLI11.
#include "server/cli/program.hpp"

#include <algorithm>
#include <ostream>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "server/base/spelling.hpp"
#include "server/cli/command.hpp"

namespace pitwall::cli {

#define PITWALL_COMMAND(name) std::unique_ptr<Command> make_##name##_command();
#include "command_list.inc"
#undef PITWALL_COMMAND

namespace {

struct NamedCommand {
  std::string_view name;
  std::unique_ptr<Command> command;
};

std::vector<NamedCommand> every_command() {
  std::vector<NamedCommand> commands;
#define PITWALL_COMMAND(name) commands.push_back({#name, make_##name##_command()});
#include "command_list.inc"
#undef PITWALL_COMMAND
  return commands;
}

void add_to_parser(CLI::App& parser, const Flag& flag) {
  if (flag.takes == Flag::Takes::nothing) {
    parser.add_flag_callback(flag.name, [store = flag.store] { store(""); }, flag.help);
    return;
  }
  const auto store_each = [store = flag.store](const CLI::results_t& values) {
    std::ranges::for_each(values, store);
    return true;
  };
  CLI::Option* option = parser.add_option(flag.name, store_each, flag.help);
  option->type_name(flag.placeholder)->required(flag.is_required);
  if (flag.takes == Flag::Takes::many) option->take_all();
  if (flag.takes == Flag::Takes::many && !flag.name.starts_with('-')) {
    option->expected(1, -1)->allow_extra_args();
  }
}

Exit parse_and_run(std::vector<std::string> arguments, Console& console) {
  const std::vector<NamedCommand> commands = every_command();
  CLI::App parser("Pitwall: an authoritative race server for mini-4WD racing.", "pitwall");
  parser.require_subcommand(1);
  const std::string json_help = "Print only JSON on stdout";
  parser.add_flag("--json", json_help);
  std::vector<std::string_view> names;
  for (const auto& [name, command] : commands) {
    names.push_back(name);
    CLI::App* subcommand = parser.add_subcommand(std::string(name), command->summary());
    Flags flags;
    command->declare(flags);
    for (const Flag& flag : flags.all()) add_to_parser(*subcommand, flag);
    subcommand->add_flag("--json", json_help);
  }

  if (arguments.empty()) {
    console.note(parser.help());
    return Exit::unusable;
  }
  if (arguments[0] == "--version") arguments[0] = "version";
  if (arguments[0] == "help") std::ranges::rotate(arguments, arguments.begin() + 1).front() = "-h";
  if (!arguments[0].starts_with('-') && std::ranges::find(names, arguments[0]) == names.end()) {
    throw Failure("unknown command \"" + arguments[0] + "\"; " + suggest(arguments[0], names));
  }
  try {
    std::ranges::reverse(arguments);  // CLI11 takes them from the back.
    parser.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    console.report(JsonObject().add("help", parser.help()), parser.help());
    return Exit::done;
  } catch (const CLI::ParseError& error) {
    throw Failure(std::string(error.what()) + "; see --help");
  }
  const std::string chosen = parser.get_subcommands().at(0)->get_name();
  return std::ranges::find(commands, chosen, &NamedCommand::name)->command->run(console);
}

}  // namespace

int run_program(std::vector<std::string> arguments, std::ostream& out, std::ostream& err) {
  Console console(out, err, std::ranges::find(arguments, "--json") != arguments.end());
  try {
    const Exit status = parse_and_run(std::move(arguments), console);
    if (!out) throw Failure("cannot write to standard output");
    return static_cast<int>(status);
  } catch (const std::exception& error) {
    console.note(std::string("pitwall: ") + error.what());
    if (console.json()) console.emit(JsonObject().add("error", error.what()));
    const auto* failure = dynamic_cast<const Failure*>(&error);
    return static_cast<int>(failure != nullptr ? failure->status() : Exit::unusable);
  }
}

}  // namespace pitwall::cli
