#include "poolcheck/targets/native_runtimes/messages.hpp"

#include <algorithm>
#include <sstream>
#include <string_view>

namespace poolcheck::native {
namespace {

/// "core/framework/tensor.cc:57"
bool is_source_position(std::string_view word) {
  return word.find(".cc:") != std::string_view::npos ||
         word.find(".cpp:") != std::string_view::npos ||
         word.find(".h:") != std::string_view::npos || word.find(".hpp:") != std::string_view::npos;
}

std::string words_of_message(const std::string& text) {
  std::istringstream words(text);
  std::string line;
  for (std::string word; words >> word;) {
    if (!is_source_position(word)) line += (line.empty() ? "" : " ") + word;
  }
  return line;
}

/// What follows the signature in "a.h:7 void onnxruntime::f(int) const Reason", or else all of it.
std::string after_signature(const std::string& message) {
  std::istringstream words(message);
  std::string word;
  while (words >> word && !is_source_position(word)) {
  }
  std::string signature;
  std::ptrdiff_t open_brackets = 0;
  while ((open_brackets > 0 || signature.find('(') == std::string::npos) && words >> word) {
    signature += word;
    open_brackets += std::ranges::count(word, '(') - std::ranges::count(word, ')');
  }
  std::string rest;
  std::getline(words >> std::ws, rest, '\0');
  if (rest.empty() || signature.find("onnxruntime::") >= signature.find('(')) return message;
  constexpr std::string_view kQualifier = "const ";
  return rest.starts_with(kQualifier) ? rest.substr(kQualifier.size()) : rest;
}

}  // namespace

std::string brief_onnxruntime_message(const std::string& message) {
  for (const std::string_view lead : {" was false. ", "Status Message: "}) {
    const std::size_t start = message.rfind(lead);
    if (start == std::string::npos) continue;
    std::string reason = words_of_message(after_signature(message.substr(start + lead.size())));
    if (!reason.empty()) return reason;
  }
  return words_of_message(after_signature(message));
}

std::string brief_openvino_message(const std::string& message) {
  std::istringstream lines(message);
  std::string checks;
  std::string reasons;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("Exception from ") || line.starts_with("While validating ") ||
        line.starts_with("FrontEnd API failed") || line.starts_with("Errors during ONNX"))
      continue;
    if (line == "Summary:") break;
    if (line.starts_with("Check '")) {
      checks += line.substr(0, line.rfind(" at ")) + ' ';
    } else {
      reasons += line + ' ';
    }
  }
  for (const std::string& text : {reasons, checks}) {
    if (std::string brief = words_of_message(text); !brief.empty()) return brief;
  }
  return words_of_message(message);
}

}  // namespace poolcheck::native
