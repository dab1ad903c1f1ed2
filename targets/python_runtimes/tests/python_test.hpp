#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "poolcheck/core/tests/support.hpp"

namespace poolcheck {

/// Runs the built program on a target in Python, as a script would. The interpreter is
/// $POOLCHECK_PYTHON, or else python3.
class PythonTest : public testing::Test {
 protected:
  /// The exit status of shell text, run in a scratch folder. $POOLCHECK is the program and $PYTHON
  /// the interpreter.
  int shell(const std::string& script) const {
    folder_.write("script", "PYTHON=${POOLCHECK_PYTHON:-python3}\n" + script);
    ::setenv("POOLCHECK", built_program().c_str(), 1);
    ::setenv("FOLDER", folder_.path().c_str(), 1);
    // NOLINTNEXTLINE(bugprone-command-processor): a shell is how users run the program
    const int status = std::system("cd \"$FOLDER\" && sh script >out 2>err </dev/null");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  /// Without importing it, so that a package that is there but broken fails its tests.
  bool has_package(const std::string& name) const {
    return shell(R"sh("$PYTHON" -c 'import importlib.util as u; exit(not u.find_spec(")sh" + name +
                 R"sh("))')sh") == 0;
  }

  // These two return results.json. No baseline applies.
  nlohmann::json check(const std::string& arguments) const {
    return results_of("check " + arguments);
  }
  nlohmann::json replay(const std::string& target, const std::vector<nlohmann::json>& cases) const {
    write(cases);
    return results_of("replay cases.jsonl --target " + target);
  }

  /// What the target's usual path answers to each of `cases`.
  std::vector<nlohmann::json> answers(const std::string& target,
                                      const std::vector<nlohmann::json>& cases) const {
    write(cases);
    EXPECT_EQ(shell("\"$POOLCHECK\" eval cases.jsonl --target " + target), 0) << printed();
    std::istringstream lines(folder_.read("out"));
    std::vector<nlohmann::json> all;
    for (std::string line; std::getline(lines, line);) all.push_back(nlohmann::json::parse(line));
    return all;
  }

  /// By the last command.
  std::string printed() const { return folder_.read("out") + folder_.read("err"); }

 private:
  void write(const std::vector<nlohmann::json>& cases) const {
    std::string text;
    for (const nlohmann::json& question : cases) text += question.dump() + "\n";
    folder_.write("cases.jsonl", text);
  }

  nlohmann::json results_of(const std::string& command) const {
    EXPECT_LE(shell("\"$POOLCHECK\" " + command + " --no-baseline --jobs 1 --out ."), 1)
        << printed();
    return nlohmann::json::parse(folder_.read("results.json"));
  }

  ScratchFolder folder_;
};

/// An f32 case with one batch and one spatial axis.
inline nlohmann::json row_case(const std::string& opset, const std::string& op,
                               const nlohmann::json& attributes, const std::vector<double>& data,
                               bool indices = false, int channels = 1) {
  return {
      {"opset", opset},
      {"op", op},
      {"attributes", attributes},
      {"indices", indices},
      {"input",
       {{"dtype", "f32"}, {"shape", {1, channels, std::ssize(data) / channels}}, {"data", data}}}};
}

}  // namespace poolcheck
