#include "poolcheck/suites/eval.hpp"

#include <nlohmann/json.hpp>
#include <optional>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/formats/case_files.hpp"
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

Json target_answer(Worker& worker, const Case& question) {
  operator_of(question.opset, question.op);
  const Outcome outcome = worker.run(question);
  if (const auto* replies = std::get_if<std::vector<Reply>>(&outcome))
    return to_json(replies->front().answer);
  Json error;
  error["error"] = "the target " + std::get<Breakdown>(outcome).what;
  return error;
}

}  // namespace

bool eval_cases(const std::filesystem::path& file, Target* target, Seconds timeout,
                std::ostream& out) {
  std::optional<Worker> worker;
  if (target != nullptr) worker.emplace(*target, timeout);
  bool answered_all = true;
  for_each_case(file, [&](const StoredCase& stored) {
    const Json answer =
        worker ? target_answer(*worker, stored.value) : reference_answer(stored.value);
    answered_all = answered_all && !answer.contains("error");
    // Flushed, since the writer of the cases may be waiting for it.
    if (!(out << to_text(answer) << '\n' << std::flush))
      throw InputError("cannot write the answer");
  });
  return answered_all;
}

}  // namespace poolcheck
