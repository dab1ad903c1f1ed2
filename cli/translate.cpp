#include <iostream>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "poolcheck/cli/bad_cases.hpp"
#include "poolcheck/cli/command.hpp"
#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/case_files.hpp"
#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reports/compare/documents.hpp"

namespace poolcheck {
namespace {

ExitStatus translate_main(const Arguments& arguments) {
  const std::optional<std::string> destination = arguments.text("to");
  if (!destination) throw InputError("translate needs --to OPSET, as in --to onnx:22");
  const Opset to = at_place("--to", [&] { return translation::definite_opset(*destination); });
  const std::string file = arguments.operands().empty() ? "-" : arguments.operands().front();
  bool has_case = false;
  bool has_all = true;
  const auto print_translation = [&](const StoredCase& stored) {
    const Case& source = stored.value;
    const translation::Translation translated = translate(translation::header_of(source), to);
    has_case = true;
    has_all = has_all && translated.equivalent;
    if (arguments.has("json")) {
      std::cout << reports::translation_json(source, translated) << '\n';
    } else {
      if (!arguments.has("quiet") || !translated.equivalent)
        std::cerr << reports::translation_text(stored.place, translated);
      if (translated.equivalent)
        std::cout << to_text(reports::translated_case(source, translated)) << '\n';
    }
    // Flushed, since the writer of the cases may be waiting for it.
    if (!std::cout.flush()) throw std::runtime_error("cannot write the translation");
  };
  BadCases bad_cases;
  for_each_case(file, print_translation, [&](const BadCase& bad) {
    bad_cases.add(bad);
    if (arguments.has("json") && bad.takes_place_of_case)
      std::cout << to_text(Json{{"error", bad.message}}) << '\n' << std::flush;
  });
  if (!has_case && !bad_cases.any())
    throw InputError((file == "-" ? "standard input" : in_quotes(file)) + " holds no case");
  return bad_cases.finish(has_all ? ExitStatus::success : ExitStatus::failure);
}

}  // namespace

Command translate_command() {
  return {.name = "translate",
          .operands = "[FILE]",
          .most_operands = 1,
          .summary = "Print the equivalent of each case in another opset, or a recipe for it.",
          .details =
              "Reads cases from FILE or standard input, and prints their equivalents, one a line. "
              "Standard error says\n"
              "for which input sizes each holds. Where no single operator is equivalent, it gives "
              "the reason, a\n"
              "counterexample to the obvious mapping and a recipe that works, and the exit status "
              "is 1.\n\n"
              "Examples:\n"
              "  poolcheck translate examples/cases.jsonl --to torch\n"
              "  poolcheck translate examples/cases.jsonl --to onnx:22 --quiet | poolcheck eval\n",
          .options = {{"to", Option::Use::once, "OPSET",
                       "The destination. A family alone means its newest pools."},
                      {"json", Option::Use::flag, "",
                       "Print all that is found, one JSON object a case."},
                      {"quiet", Option::Use::flag, "",
                       "Explain only the cases without an equivalent."}},
          .run = translate_main};
}

}  // namespace poolcheck
