#include "poolcheck/reports/commands.hpp"

#include <algorithm>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

constexpr std::size_t kLongestCaseLine = 16'000;

bool needs_no_quotes(std::string_view word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,:/@%";
  return !word.empty() && word.find_first_not_of(kPlain) == std::string_view::npos;
}

std::string octal_escape(unsigned char byte) {
  const auto digit = [&](int shift) { return static_cast<char>('0' + ((byte >> shift) & 7)); };
  return {'\\', digit(6), digit(3), digit(0)};
}

std::string shell_word(std::string_view word) {
  if (needs_no_quotes(word)) return std::string(word);
  std::string quote = "'";
  while (!word.empty()) {
    // A line feed stands for itself, since command substitution would drop it.
    const std::size_t length = word.front() == '\n' ? 1 : visible_length(word);
    if (word.front() == '\'') {
      quote += R"('\'')";
    } else if (length > 0) {
      quote += word.substr(0, length);
    } else {
      quote += "'\"$(printf '" + octal_escape(word.front()) + "')\"'";
    }
    word.remove_prefix(length > 0 ? length : 1);
  }
  return quote + "'";
}

std::string print_case_command(const Finding& finding) {
  if (const auto line = case_line(finding)) return shell_command({"printf", "%s\\n", *line});
  // Python, unlike jq before 1.7, keeps every digit of a 64-bit integer.
  return shell_command({"python3", "-c",
                        "import json, sys; print(*(json.dumps(f[\"case\"]) for f in "
                        "json.load(sys.stdin.buffer)[\"findings\"] if f[\"id\"] == sys.argv[1]))",
                        finding.id}) +
         " < results.json";
}

}  // namespace

std::string shell_command(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + shell_word(word);
  return line;
}

std::optional<std::string> case_line(const Finding& finding) {
  // Each element takes a digit and a comma at least.
  if (static_cast<std::size_t>(finding.shrunk.input.size()) > kLongestCaseLine / 2) return {};
  std::string line = visible_json(to_text(finding.shrunk));
  if (line.size() > kLongestCaseLine) return {};
  return line;
}

std::string program_of(const RunInfo& run) {
  return run.command.empty() ? "poolcheck" : run.command.front();
}

std::string judging_words(const RunInfo& run, const Finding& finding) {
  std::vector<std::string> words{"--target",
                                 finding.target == kStoredAnswers ? "reference" : finding.target};
  words.insert(words.end(), run.judging_options.begin(), run.judging_options.end());
  // A scan goes without the shipped baselines, which `replay` would apply.
  if ((finding.accepted() || run.suite == "scan") &&
      std::ranges::count(words, "--no-baseline") == 0)
    words.emplace_back("--no-baseline");
  return shell_command(words);
}

std::string replay_options(const RunInfo& run, const Finding& finding) {
  // Elsewhere than the default, which may hold the report that is being read.
  return judging_words(run, finding) + " --out poolcheck-out/finding";
}

std::string replay_command(const RunInfo& run, const Finding& finding) {
  return print_case_command(finding) + " | " + shell_command({program_of(run), "replay", "-"}) +
         " " + replay_options(run, finding);
}

}  // namespace poolcheck::reports
