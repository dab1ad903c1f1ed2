#include <gtest/gtest.h>

#include <set>
#include <sstream>
#include <string>

#include "poolcheck/cli/tests/program.hpp"

// test_shells.py presses Tab in the shells themselves.
namespace poolcheck {
namespace {

using Words = std::set<std::string>;

class Completion : public Program {
 protected:
  std::string reply_to(const std::string& typed) const {
    EXPECT_EQ(run("__complete " + typed), 0);
    return out();
  }

  Words offered(const std::string& typed) const {
    std::istringstream lines(reply_to(typed));
    std::string line;
    EXPECT_TRUE(std::getline(lines, line) && line == "words") << line;
    Words words;
    while (std::getline(lines, line)) words.insert(line.substr(0, line.find('\t')));
    return words;
  }

  /// The first words of the rows of a table in the help.
  Words rows_of_help(const std::string& command, const std::string& heading) const {
    EXPECT_EQ(run(command + " --help"), 0);
    std::istringstream lines(out().substr(out().find(heading) + heading.size()));
    Words words;
    for (std::string line; std::getline(lines, line) && !line.empty();) {
      const std::string word = line.substr(2, line.find(' ', 2) - 2);
      if (!word.empty()) words.insert(word == "-h" ? "--help" : word);
    }
    return words;
  }
};

TEST_F(Completion, OffersTheCommandsAndOptionsThatTheHelpShows) {
  const Words commands = offered("''");
  EXPECT_TRUE(commands.contains("check"));
  EXPECT_EQ(commands, rows_of_help("", "Commands:\n"));
  EXPECT_EQ(commands, offered("help ''"));
  for (const std::string& command : commands)
    EXPECT_EQ(offered(command + " --"), rows_of_help(command, "Options:\n")) << command;
}

TEST_F(Completion, OffersValuesAndOperands) {
  EXPECT_EQ(offered("--v"), Words{"--version"});
  EXPECT_EQ(offered("check --dtype f"), (Words{"f16", "f32", "f64"}));
  EXPECT_EQ(offered("check --dtype=b"), Words{"--dtype=bf16"});
  EXPECT_EQ(offered("check --opset onnx:19"), Words{"onnx:19"});
  EXPECT_EQ(offered("check --op GlobalM"), Words{"GlobalMaxPool"});
  EXPECT_EQ(offered("check --target p"), (Words{"plugin:", "python:"}));
  EXPECT_EQ(offered("check --unset str"), Words{"strict"});
  EXPECT_EQ(offered("check --strict --cas"), Words{"--cases"});
  EXPECT_EQ(offered("translate --to tor"), Words{"torch"});
  EXPECT_EQ(offered("compare torch mi"), Words{"mindspore"});
  EXPECT_EQ(offered("list ta"), Words{"targets"});
  EXPECT_EQ(offered("check --cases ''"), Words{});
  EXPECT_EQ(offered("nonsense ''"), Words{});
}

TEST_F(Completion, LeavesPathsToTheShell) {
  EXPECT_EQ(reply_to("replay ''"), "files\t\n");
  EXPECT_EQ(reply_to("check --baseline kn"), "files\t\n");
  EXPECT_EQ(reply_to("check --out=re"), "folders\t--out=\n");
  EXPECT_EQ(reply_to("check --target=plugin:./l"), "files\t--target=plugin:\n");
}

TEST_F(Completion, NamesTheShellsThatItKnows) {
  EXPECT_EQ(run("completion csh"), 2);
  EXPECT_TRUE(contains(err(), "unknown shell 'csh'; did you mean 'zsh'? Known: bash, zsh, fish"));
}

}  // namespace
}  // namespace poolcheck
