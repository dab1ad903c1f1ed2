#include "poolcheck/reports/junit.hpp"

#include <fmt/format.h>

#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "poolcheck/reports/commands.hpp"
#include "poolcheck/reports/digest.hpp"
#include "poolcheck/reports/reproducers/reproducers.hpp"
#include "poolcheck/reports/scan/layers.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck {
namespace {

using namespace reports;

constexpr std::size_t kLongestMessage = 4000;

// pugixml escapes markup, but passes on bytes that XML forbids.
void set(pugi::xml_node node, const char* attribute, std::string_view value) {
  node.append_attribute(attribute) = visible_line(value).c_str();
}

pugi::xml_node add_text(pugi::xml_node parent, const char* element, std::string_view text) {
  pugi::xml_node node = parent.append_child(element);
  if (!text.empty()) node.text() = visible_text(text).c_str();
  return node;
}

pugi::xml_node add_test(pugi::xml_node suite, std::string_view class_name, std::string_view name) {
  const pugi::xml_node test = suite.append_child("testcase");
  set(test, "classname", class_name);
  set(test, "name", name);
  return test;
}

std::string finding_text(const Result& result, const Finding& finding) {
  const Rule& rule = finding.rule;
  std::string text =
      fmt::format("{} finding {}: {} ({} in {})\n{}\n", finding.accepted() ? "Accepted" : "New",
                  finding.id, symptom(finding.kind), count_text(finding), opsets_text(finding),
                  cut(finding.message, kLongestMessage));
  text += fmt::format("Cause: {}\n", cause_text(finding));
  text += fmt::format("Rule {} ({}): {}\nSource: {}\n", rule.id, name(rule.standing),
                      rule.statement, rule.source);
  for (const std::string& reason : finding.reasons) text += fmt::format("Baseline: {}\n", reason);
  return text + fmt::format("Case: {}\nReplay: {}\nReproducers: {}\n",
                            case_line(finding).value_or("too long to show; see results.json"),
                            replay_command(result.run, finding),
                            reproducer_folder(result, finding));
}

void add_cell(pugi::xml_node suite, const Result& result, const Cell& cell) {
  pugi::xml_node test = add_test(suite, to_string(cell.opset), cell.op + " on " + cell.target);
  const std::string tally = tally_text(cell.tally);
  if (cell.tally.judged() == 0) {
    set(test.append_child("skipped"), "message", "nothing was judged: " + tally);
    return;
  }

  const Finding* first_failure = nullptr;
  std::vector<std::string> failures;
  std::vector<std::string> output{tally + "\n"};
  for (const Finding* finding : findings_of(result, cell)) {
    const bool fails = cell.tally.failed > 0 && !finding->accepted();
    if (fails && first_failure == nullptr) first_failure = finding;
    (fails ? failures : output).push_back(finding_text(result, *finding));
  }
  if (cell.tally.failed > 0) {
    // One element for all, since many readers show only the first.
    const pugi::xml_node failure =
        add_text(test, "failure", failures.empty() ? "See report.html." : joined(failures, "\n"));
    std::string message = counted(cell.tally.failed, "failure");
    if (first_failure != nullptr) {
      message += fmt::format("; {}: {}", first_failure->rule.id,
                             cut(first_failure->message, kLongestMessage));
    }
    set(failure, "message", message);
    set(failure, "type", first_failure != nullptr ? name(first_failure->kind) : "failure");
  }
  add_text(test, "system-out", joined(output, "\n"));
}

void add_layer_suites(pugi::xml_node root, const Result& result) {
  std::map<std::string, pugi::xml_node> suites;
  for (const Layer& layer : result.layers) {
    pugi::xml_node& suite = suites[layer.model];
    if (!suite) {
      suite = root.append_child("testsuite");
      set(suite, "name", layer.model);
    }
    pugi::xml_node test = add_test(suite, layer.model, layer.title());
    if (layer.is_hazard()) {
      const pugi::xml_node failure = add_text(test, "failure", layer_text(layer));
      set(failure, "message", cut(layer.remarks.front().text, kLongestMessage));
      set(failure, "type", layer.status());
      continue;
    }
    if (layer.status() == name(Remark::Kind::unchecked))
      set(test.append_child("skipped"), "message",
          cut(layer.remarks.front().text, kLongestMessage));
    add_text(test, "system-out", layer_text(layer));
  }
}

/// For a run that fails though no case may have.
void add_failed_run(pugi::xml_node root, const Result& result) {
  const bool is_empty = result.judged_nothing();
  const pugi::xml_node suite = root.append_child("testsuite");
  set(suite, "name", "poolcheck");
  const pugi::xml_node failure = add_text(
      add_test(suite, "poolcheck", is_empty ? "judges at least one case" : "runs every case"),
      "failure", joined(result.notes, "\n"));
  set(failure, "message",
      (is_empty ? "nothing was judged: " : "the run is incomplete: ") + tally_text(result.total()));
  set(failure, "type", is_empty ? "nothing-judged" : "incomplete");
}

/// Counts what was written, so that the numbers cannot disagree with it.
void set_counts(pugi::xml_node root) {
  const auto set_totals = [](pugi::xml_node node, std::int64_t tests, std::int64_t failures) {
    set(node, "tests", std::to_string(tests));
    set(node, "failures", std::to_string(failures));
    set(node, "errors", "0");
  };
  std::int64_t all_tests = 0;
  std::int64_t all_failures = 0;
  for (const pugi::xml_node suite : root.children("testsuite")) {
    std::int64_t tests = 0;
    std::int64_t failures = 0;
    std::int64_t skipped = 0;
    for (const pugi::xml_node test : suite.children("testcase")) {
      ++tests;
      if (test.child("failure")) ++failures;
      if (test.child("skipped")) ++skipped;
    }
    set_totals(suite, tests, failures);
    set(suite, "skipped", std::to_string(skipped));
    all_tests += tests;
    all_failures += failures;
  }
  set_totals(root, all_tests, all_failures);
}

}  // namespace

std::string junit_xml(const Result& result) {
  pugi::xml_document document;
  const pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  set(declaration, "version", "1.0");
  set(declaration, "encoding", "UTF-8");
  pugi::xml_node root = document.append_child("testsuites");
  set(root, "name", "poolcheck " + result.run.suite);

  if (result.judged_nothing() || result.run.is_incomplete) add_failed_run(root, result);
  add_layer_suites(root, result);
  std::map<Opset, pugi::xml_node> suites;
  for (const Cell& cell : result.cells) {
    pugi::xml_node& suite = suites[cell.opset];
    if (!suite) {
      suite = root.append_child("testsuite");
      set(suite, "name", to_string(cell.opset));
    }
    add_cell(suite, result, cell);
  }
  set_counts(root);
  set(root, "time", fmt::format("{:.3f}", result.run.seconds));

  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace poolcheck
