#include "poolcheck/targets/exec/greeting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/targets/exec/answer_reader.hpp"
#include "poolcheck/targets/outcome.hpp"
#include "poolcheck/targets/processes.hpp"
#include "poolcheck/targets/worker_context.hpp"

namespace poolcheck {
namespace {

constexpr std::size_t kLongestGreeting = std::size_t{1} << 20;
/// For a program to end once its input has. Some never do.
constexpr Seconds kPatience{3};
constexpr std::string_view kTrivialCase =
    R"({"opset":"onnx:22","op":"MaxPool","attributes":{"kernel_shape":[1,1]},)"
    R"("input":{"dtype":"f32","shape":[1,1,1,1],"data":[1]}})"
    "\n";

Greeting greeting_from_json(const Json& json) {
  expect_object(json, "it", {"poolcheck", "version", "capabilities", "transport", "wants"});
  if (const auto number = expect_integer(expect_member(json, "poolcheck"), "poolcheck");
      number != 1) {
    throw InputError(fmt::format("it asks for protocol {}, and this poolcheck speaks 1", number));
  }
  Greeting greeting;
  if (const Json* version = find_member(json, "version"))
    greeting.version = printable(expect_string(*version, "version"));
  if (const Json* capabilities = find_member(json, "capabilities"))
    greeting.capabilities = to_text(*capabilities);
  if (const Json* transport = find_member(json, "transport")) {
    const std::string name = expect_string(*transport, "transport");
    greeting.is_binary = name == "binary";
    if (!greeting.is_binary && name != "text")
      throw InputError(unknown_name("transport", name, {"text", "binary"}));
  }
  if (const Json* wants = find_member(json, "wants")) {
    for (const Json& wanted : wants->is_array() ? *wants : Json::array({*wants})) {
      const std::string name = expect_string(wanted, "each of wants");
      if (name != "plan" && name != "path")
        throw InputError(unknown_name("extra", name, {"plan", "path"}));
      (name == "plan" ? greeting.wants_plan : greeting.wants_path) = true;
    }
  }
  return greeting;
}

Greeting checked_greeting(const Json& json) {
  if (const Json* error = find_member(json, "error"))
    throw InputError(expect_string(*error, "error"));
  return at_place("its greeting", [&] { return greeting_from_json(json); });
}

/// Anything else that it writes is for the cases to find fault with.
std::optional<Greeting> greeting_if_any(ChildProgram& program, Seconds timeout) {
  try {
    const Json json = AnswerReader(program, timeout, kLongestGreeting).object();
    if (json.contains("poolcheck")) return checked_greeting(json);
    return std::nullopt;
  } catch (const BrokenDown&) {
    return std::nullopt;
  }
}

std::optional<Manner> try_without_input(const std::vector<std::string>& command, Seconds timeout) {
  const Deadline deadline(timeout);
  // Many a sound program dies noisily at the end of its input.
  ChildProgram program(command, ChildProgram::Errors::dropped);
  program.close_input();
  if (auto greeting = greeting_if_any(program, timeout)) return Manner{std::move(greeting)};
  if (program.wait_for_exit(deadline) == 0) return Manner{std::nullopt, deadline.elapsed()};
  return std::nullopt;
}

/// A program that takes the case has started, whatever it then makes of it.
Manner try_with_a_case(const std::vector<std::string>& command, Seconds timeout) {
  ChildProgram program(command);
  program.write(kTrivialCase);
  if (!program.shows_life(Deadline(timeout))) {
    throw InputError(fmt::format("it read no input in {} s; POOLCHECK_START_TIMEOUT allows more",
                                 timeout.count()));
  }
  const std::optional<std::string> said = surplus_output(program);
  // A wrapper such as ssh reads at once, long before the program behind it greets.
  const Deadline patience(longest_start(kPatience));
  if (auto greeting = greeting_if_any(program, patience.left())) return {std::move(greeting)};
  if (program.has_read()) return {};
  const std::optional<int> status = program.wait_for_exit(patience);
  if (status.value_or(0) == 0 || program.has_read()) return {};
  throw InputError("it " + describe_ending(*status) + (said ? ", having written " + *said : ""));
}

}  // namespace

Greeting read_greeting(ChildProgram& program, Seconds timeout) {
  return checked_greeting(AnswerReader(program, timeout, kLongestGreeting).object());
}

Manner try_program(const std::vector<std::string>& command, Seconds timeout) {
  if (auto manner = try_without_input(command, std::min(timeout, kPatience))) return *manner;
  return try_with_a_case(command, timeout);
}

}  // namespace poolcheck
