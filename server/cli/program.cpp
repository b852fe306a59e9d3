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

constexpr std::string_view overview = R"(
Start with one of these. `pitwall COMMAND --help` explains each command.
    pitwall play
    pitwall race --track oval --cars heavy,control,speed
    pitwall serve

Built in: the cars heavy, control, speed and kit; the tracks oval, urban, jungle, snowy, circuit
and skyway; and the rules battle, open and classic. A flag's default stands in [brackets].
The exit status is 0 for success, 1 if a check says no, and 2 for bad input.)";

/// Broken into lines that fit beside the flags.
std::string wrapped(std::string text) {
  constexpr std::size_t width = 70;
  for (std::size_t start = 0; text.size() - start > width;) {
    const std::size_t space = text.rfind(' ', start + width);
    if (space == std::string::npos || space < start) break;
    text[space] = '\n';
    start = space + 1;
  }
  return text;
}

void add_to_parser(CLI::App& parser, const Flag& flag) {
  if (flag.takes == Flag::Takes::nothing) {
    parser.add_flag_callback(flag.name, [store = flag.store] { store(""); }, wrapped(flag.help));
    return;
  }
  const auto store_each = [flag](const CLI::results_t& values) {
    if (flag.takes == Flag::Takes::one && values.size() > 1) {
      throw Failure(flag.name + ": is given more than once");
    }
    std::ranges::for_each(values, flag.store);
    return true;
  };
  const bool is_positional = !flag.name.starts_with('-');
  CLI::Option* option = parser.add_option(is_positional ? flag.placeholder : flag.name, store_each,
                                          wrapped(flag.help));
  option->type_name(is_positional ? "" : flag.placeholder)->required(flag.is_required);
  if (!is_positional || flag.takes == Flag::Takes::many) option->take_all();
  if (is_positional && flag.takes == Flag::Takes::many) option->expected(1, -1)->allow_extra_args();
}

/// A word that was not understood comes first, since a misspelt flag also leaves one missing.
std::string usage_mistake(const CLI::App& parser, const CLI::ParseError& error) {
  const std::vector<std::string> unused = parser.remaining();
  if (unused.empty()) return error.what();
  const std::string word = unused[0].substr(0, unused[0].find('='));
  if (!word.starts_with('-')) return "\"" + unused[0] + "\" is one argument too many";
  std::vector<std::string> flags;
  for (const CLI::Option* option : parser.get_options()) {
    if (option->nonpositional()) flags.push_back(option->get_name());
  }
  const auto meant = near_miss(word, std::vector<std::string_view>(flags.begin(), flags.end()));
  return "unknown flag " + word + (meant ? "; did you mean " + std::string(*meant) + "?" : "");
}

Exit parse_and_run(std::vector<std::string> arguments, Console& console) {
  const std::vector<NamedCommand> commands = every_command();
  CLI::App parser("Pitwall: an authoritative race server for mini-4WD racing.", "pitwall");
  parser.require_subcommand(1)->footer(std::string(overview));
  const std::string json_help = "Print only JSON on stdout";
  parser.add_flag("--json", json_help);
  std::vector<std::string_view> names;
  for (const auto& [name, command] : commands) {
    names.push_back(name);
    Flags flags;
    command->declare(flags);
    const std::string text(flags.description());
    const std::size_t line_end = std::min(text.find('\n'), text.size());
    CLI::App* subcommand = parser.add_subcommand(std::string(name), text.substr(0, line_end));
    subcommand->footer(text.substr(line_end));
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
  const std::string last = arguments.back();
  try {
    std::ranges::reverse(arguments);  // CLI11 takes them from the back.
    parser.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    console.report(JsonObject().add("help", parser.help()), parser.help());
    return Exit::done;
  } catch (const CLI::ArgumentMismatch&) {
    throw Failure(last + ": needs a value");
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> chosen = parser.get_subcommands();
    throw Failure(usage_mistake(chosen.empty() ? parser : *chosen[0], error) + " (see pitwall " +
                  (chosen.empty() ? "" : chosen[0]->get_name() + " ") + "--help)");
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
