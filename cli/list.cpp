#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <iostream>
#include <memory>
#include <utility>

#include "poolcheck/cli/command.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/generators/situations.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/reports/compare/documents.hpp"
#include "poolcheck/suites/diagnosis/cause.hpp"
#include "poolcheck/targets/registry.hpp"

namespace poolcheck {
namespace {

void list_opsets() {
  for (const Family& family : families()) {
    const std::string versions =
        family.newest_version == 0 ? "" : fmt::format(" (versions 1 to {})", family.newest_version);
    std::cout << fmt::format("{}{}: {}\n", family.name, versions, family.description);
    for (const OperatorVersion& version : family.operators) {
      std::vector<std::string_view> types;
      types.reserve(version.types.size());
      for (const ElementType type : version.types) types.push_back(name(type));
      std::cout << fmt::format(
          "  {:<12} {:<20} {}{}{}{}\n", to_string(Opset{family.name, version.since}), version.op,
          fmt::join(types, " "), version.has_indices ? "; indices" : "",
          version.attributes.empty() ? "" : "; ", fmt::join(version.attributes, " "));
    }
  }
}

void list_rules() {
  for (const Family& family : families()) {
    for (const Rule& rule : family.rules) {
      std::cout << fmt::format("{} ({}; versions: {})\n  {}\n", rule.id, name(rule.standing),
                               rule.versions, rule.statement);
      for (const std::string& reading : rule.readings) {
        std::cout << fmt::format(
            "  {}: {}\n",
            &reading == &rule.readings.front() ? "Principal reading" : "Also acceptable", reading);
      }
      std::cout << fmt::format("  Source: {}\n", rule.source);
    }
  }
}

std::string usage_of(const KnownTarget& known) {
  if (known.argument.empty()) return known.name;
  return known.name + (known.needs_argument ? ":" + known.argument : "[:" + known.argument + "]");
}

void list_targets() {
  // All at once, as a runtime can take many seconds to load.
  std::vector<std::pair<const KnownTarget*, std::unique_ptr<Target>>> starting;
  std::string ways_in;
  for (const KnownTarget& known : known_targets()) {
    if (known.needs_argument) {
      ways_in += fmt::format("  {:<33} {}\n", usage_of(known), known.description);
      continue;
    }
    starting.emplace_back(&known, std::make_unique<Target>(
                                      known.name, [&] { return known.load(""); }, known.gate_cases,
                                      Target::Start::in_background));
  }
  std::string absent;
  std::cout << "Installed:\n";
  for (const auto& [known, target] : starting) {
    target->mute();
    if (const auto cause = target->await_start()) {
      absent +=
          fmt::format("  {:<33} {}\n    Why: {}\n", usage_of(*known), known->description, *cause);
      if (!known->how_to_get.empty())
        absent += fmt::format("    To get it: {}\n", known->how_to_get);
    } else {
      std::cout << fmt::format("  {:<22} {:<10} {}\n", usage_of(*known), target->version(),
                               known->description);
    }
  }
  if (!absent.empty()) std::cout << "\nNot installed:\n" << absent;
  std::cout << "\nYour own implementation:\n" << ways_in;
}

void list_situations() {
  for (const Situation& situation : situations())
    std::cout << fmt::format("{:<22} {}\n", situation.name, situation.description);
}

void list_causes() {
  for (const Cause& cause : causes())
    std::cout << fmt::format("{:<30} {}\n", cause.name, cause.sentence);
}

void list_differences() { std::cout << reports::differences_page(); }

ExitStatus list_main(const Arguments& arguments) {
  if (arguments.has("markdown") && arguments.operands().front() != "differences") {
    if (arguments.operands().front() != "rules")
      throw InputError("--markdown is for the topics rules and differences");
    std::cout << reports::rules_page();
    return ExitStatus::success;
  }
  constexpr std::array<std::pair<std::string_view, void (*)()>, 6> kTopics{
      {{"opsets", list_opsets},
       {"rules", list_rules},
       {"differences", list_differences},
       {"targets", list_targets},
       {"causes", list_causes},
       {"situations", list_situations}}};
  std::vector<std::string> known;
  for (const auto& [topic, list] : kTopics) {
    known.emplace_back(topic);
    if (topic != arguments.operands().front()) continue;
    list();
    return ExitStatus::success;
  }
  throw InputError(unknown_name("topic", arguments.operands().front(), known));
}

}  // namespace

Command list_command() {
  return {.name = "list",
          .operands = "opsets|rules|targets|causes|situations|differences",
          .least_operands = 1,
          .most_operands = 1,
          .summary = "Show the known opsets, rules, targets, causes, situations or differences.",
          .details =
              "  opsets       each operator version, with its element types and attributes\n"
              "  rules        each rule, with its standing, readings and source\n"
              "  targets      what --target can name, and which are installed\n"
              "  causes       the named wrong behaviours that a finding can cite\n"
              "  situations   the conditions that a baseline entry can set\n"
              "  differences  what `compare` finds between families and versions, in Markdown\n",
          .options = {{"markdown", Option::Use::flag, "", "Print rules as the page in the docs."}},
          .run = list_main};
}

}  // namespace poolcheck
