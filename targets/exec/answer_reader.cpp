#include "poolcheck/targets/exec/answer_reader.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/formats/json_stream.hpp"
#include "poolcheck/formats/tensor_json.hpp"
#include "poolcheck/targets/outcome.hpp"
#include "poolcheck/targets/processes.hpp"

namespace poolcheck {
namespace {

/// With the bytes of a byte order mark.
constexpr std::string_view kBlanks = " \t\r\n\xef\xbb\xbf";
/// From closing its pipes to having an exit status.
constexpr Seconds kLongestExit{1};

[[noreturn]] void reject_output(const std::string& what) {
  throw BrokenDown(Breakdown::Kind::protocol, what);
}

std::string first_line_quoted(std::string_view text) {
  return in_quotes(text.substr(0, text.find_first_of("\r\n")));
}

/// A program may compute in doubles and leave the rounding to us, overflow included.
void round_overflows(Json& data, ElementType type) {
  if (!is_float(type) || !data.is_array()) return;
  for (Json& value : data) {
    if (!value.is_number()) continue;
    const Number rounded = round_to(type, value.get<double>());
    if (std::isinf(rounded)) value = element_to_json(type, rounded);
  }
}

}  // namespace

void AnswerReader::wait() {
  const ChildProgram::Event event = program_.read_more(deadline_);
  if (event == ChildProgram::Event::output) return;
  const std::string& unread = program_.unread();
  std::string partial;
  if (!excerpt_.empty()) {
    partial = ", before all the binary data of " + excerpt_;
  } else if (!unread.empty()) {
    partial = ", having written " + in_quotes(unread) + " with no newline";
  }
  if (event == ChildProgram::Event::timed_out) {
    throw BrokenDown(Breakdown::Kind::timeout,
                     fmt::format("gave no answer in {:g} s{}", timeout_.count(), partial));
  }
  if (const auto status = program_.wait_for_exit(Deadline(kLongestExit)))
    throw BrokenDown(Breakdown::Kind::crash, describe_ending(*status) + partial);
  reject_output(fmt::format("closed its standard {}{}",
                            event == ChildProgram::Event::deaf ? "input" : "output", partial));
}

std::string AnswerReader::line() {
  std::string& unread = program_.unread();
  for (std::size_t searched = 0;; wait()) {
    if (searched == 0) unread.erase(0, unread.find_first_not_of(kBlanks));
    if (const std::size_t end = unread.find('\n', searched); end != std::string::npos) {
      std::string text = unread.substr(0, end);
      unread.erase(0, end + 1);
      return text;
    }
    searched = unread.size();
    if (searched > most_bytes_) {
      reject_output(fmt::format("wrote a line of more than {} MiB: {}", most_bytes_ >> 20,
                                in_quotes(unread)));
    }
    // Endless blank lines would never let the wait itself time out.
    if (deadline_.left() < -kLongestExit) reject_output("kept writing, but gave no answer");
  }
}

Json AnswerReader::object() {
  const std::string text = line();
  excerpt_ = first_line_quoted(text);
  if (!text.starts_with('{')) {
    reject_output("wrote " + excerpt_ + ", which is not an answer; logs belong on standard error");
  }
  try {
    std::istringstream stream(text);
    return JsonStream(stream, "line").only_value();
  } catch (const InputError& error) {
    const std::string_view cause = error.what();
    reject_output(fmt::format("wrote {}: {}", excerpt_, cause.substr(cause.find(' ') + 1)));
  }
}

std::vector<Reply> AnswerReader::replies(const Asked& asked) {
  Json json = object();
  try {
    const Json* paths = find_member(json, "paths");
    if (paths == nullptr || json.contains("output")) return {{{}, answer(json, asked)}};
    if (!paths->is_object() || paths->empty())
      throw InputError("paths must be an object with an answer for each code path");
    std::vector<Reply> all;
    for (const auto& path : json["paths"].items()) {
      add_reply(all, printable(path.key()),
                at_place(in_quotes(path.key()), [&] { return answer(path.value(), asked); }));
    }
    return all;
  } catch (const InputError& error) {
    reject_output(fmt::format("wrote {}: {}", excerpt_, error.what()));
  }
}

// Unlike a case file, an answer may have other keys: one that is misspelt leaves a gap that fails.
Answer AnswerReader::answer(Json& json, const Asked& asked) {
  if (!json.is_object()) throw InputError("an answer must be an object, not " + describe(json));
  const auto has = [&](const char* key) { return find_member(json, key) != nullptr; };
  if (has("error") && !has("output") && !has("invalid") && !has("unsupported"))
    reject_output("reported an error: " + in_quotes(expect_string(json.at("error"), "error")));
  if (std::optional<Answer> refusal = refusal_in(json)) return std::move(*refusal);
  Outputs outputs{
      at_place("output", [&] { return tensor(json["output"], asked.input_type, asked); })};
  if (const Json* indices = find_member(json, "indices")) {
    outputs.index_type_stated = find_member(*indices, "dtype") != nullptr;
    outputs.indices =
        at_place("indices", [&] { return tensor(json["indices"], ElementType::i64, asked); });
  }
  return outputs;
}

Tensor AnswerReader::tensor(Json& json, ElementType default_type, const Asked& asked) {
  if (!json.is_object()) throw InputError("a tensor must be an object, not " + describe(json));
  const Json* stated = find_member(json, "dtype");
  const ElementType type =
      stated == nullptr ? default_type : parse_element_type(expect_string(*stated, "dtype"));
  if (asked.is_binary && !json.contains("data")) return binary_tensor(json, type);
  Json known;
  known["shape"] = std::move(json["shape"]);
  known["data"] = std::move(json["data"]);
  round_overflows(known["data"], type);
  try {
    return tensor_from_json(known, type);
  } catch (const InputError&) {
    // A program that accepts an invalid case may well get a negative size, or half an integer.
    if (!asked.is_valid) return {};
    throw;
  }
}

Tensor AnswerReader::binary_tensor(const Json& json, ElementType type) {
  Shape shape;
  for (const Json& size : expect_array(json, "shape"))
    shape.push_back(expect_integer(size, "a size in shape"));
  const auto count = element_count(shape);
  if (!count || std::cmp_greater(*count, most_bytes_ / traits(type).bytes))
    throw InputError("shape " + to_string(shape) + " is negative or far too large");
  Tensor result(type, std::move(shape));
  const std::span<std::byte> bytes = result.bytes();
  std::string& unread = program_.unread();
  while (unread.size() < bytes.size()) wait();
  unread.erase(0, unread.copy(reinterpret_cast<char*>(bytes.data()), bytes.size()));
  return result;
}

std::optional<std::string> surplus_output(ChildProgram& program) {
  std::string& unread = program.unread();
  unread.erase(0, unread.find_first_not_of(kBlanks));
  if (unread.empty()) return std::nullopt;
  return first_line_quoted(unread);
}

}  // namespace poolcheck
