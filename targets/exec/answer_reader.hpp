#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "poolcheck/core/answer.hpp"
#include "poolcheck/formats/json.hpp"
#include "poolcheck/targets/exec/child_program.hpp"

namespace poolcheck {

/// Reads one message of a program. Whatever else it gets, it throws as a BrokenDown.
class AnswerReader {
 public:
  /// What the reading of an answer depends on.
  struct Asked {
    ElementType input_type;
    bool is_valid;
    bool is_binary;
  };

  /// `most_bytes` bounds a line, and a binary tensor.
  AnswerReader(ChildProgram& program, Seconds timeout, std::size_t most_bytes)
      : program_(program), timeout_(timeout), deadline_(timeout), most_bytes_(most_bytes) {}

  /// The next line that is not blank, which holds an object.
  Json object();
  /// An answer, or one for each of several code paths.
  std::vector<Reply> replies(const Asked& asked);

 private:
  Answer answer(Json& json, const Asked& asked);
  Tensor tensor(Json& json, ElementType default_type, const Asked& asked);
  Tensor binary_tensor(const Json& json, ElementType type);
  std::string line();
  void wait();

  ChildProgram& program_;
  Seconds timeout_;
  Deadline deadline_;
  std::size_t most_bytes_;
  std::string excerpt_;  ///< Of the line last read.
};

/// What a program has written beyond what was asked of it, in quotes. Blanks do not count.
std::optional<std::string> surplus_output(ChildProgram& program);

}  // namespace poolcheck
