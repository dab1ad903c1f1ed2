#include "poolcheck/suites/eval.hpp"

#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reference/expectation.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/targets/worker.hpp"

namespace poolcheck {
namespace {

Json reference_answer(const Case& question) {
  Expectation expectation(question);
  Json answer = to_json(expectation.principal());
  for (const Rule* rule : expectation.open_rules()) answer["open"].push_back(rule->id);
  return answer;
}

Json error_line(const std::string& message) {
  Json line;
  line["error"] = message;
  return line;
}

Json target_answer(Worker& worker, const Case& question) {
  operator_of(question.opset, question.op);
  const Outcome outcome = worker.run(question);
  if (const auto* replies = std::get_if<std::vector<Reply>>(&outcome))
    return to_json(replies->front().answer);
  return error_line("the target " + std::get<Breakdown>(outcome).what);
}

}  // namespace

bool eval_cases(const std::filesystem::path& file, Target* target, Seconds timeout,
                std::ostream& out) {
  return eval_cases(file, target, timeout, out, refuse_bad_case);
}

bool eval_cases(const std::filesystem::path& file, Target* target, Seconds timeout,
                std::ostream& out, const TakeBadCase& take_bad) {
  std::optional<Worker> worker;
  if (target != nullptr) worker.emplace(*target, timeout);
  bool answered_all = true;
  const auto print = [&](const Json& answer) {
    answered_all = answered_all && !answer.contains("error");
    // Flushed, since the writer of the cases may be waiting for it.
    if (!(out << to_text(answer) << '\n' << std::flush))
      throw std::runtime_error("cannot write the answer");
  };
  for_each_case(
      file,
      [&](const StoredCase& stored) {
        print(worker ? target_answer(*worker, stored.value) : reference_answer(stored.value));
      },
      [&](const BadCase& bad) {
        take_bad(bad);
        if (bad.takes_place_of_case) print(error_line(bad.message));
      });
  return answered_all;
}

}  // namespace poolcheck
