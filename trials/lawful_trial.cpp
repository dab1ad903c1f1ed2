#include "poolcheck/trials/lawful_trial.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/suites/gate.hpp"
#include "poolcheck/trials/implementations.hpp"

namespace poolcheck::trials {

bool run_lawful_trial(const LawfulTrial& trial, std::ostream& out) {
  Targets targets;
  targets.push_back(std::make_unique<Target>("lawful", make_lawful));
  RunOptions options;
  options.jobs = trial.jobs;
  const Result result = run_gate(Schedule(Selection(), trial.seed), trial.cases, targets, options);

  out << fmt::format("{:<40}{:>9}\n", "implementation", "cases");
  for (const auto& [path, cases] : result.targets.front().paths)
    out << fmt::format("{:<40}{:>9}\n", path, cases);
  for (const Finding& finding : result.findings) {
    out << fmt::format("\n{} in {} cases, by: {}\n  {}\n  {}\n", finding.rule.id, finding.count,
                       fmt::join(finding.paths, "; "), finding.message, to_text(finding.shrunk));
  }
  out << fmt::format("\nPassed: {} of {} cases. Findings: {}\n", result.total().passed,
                     result.cases, result.findings.size());
  return result.passed();
}

}  // namespace poolcheck::trials
