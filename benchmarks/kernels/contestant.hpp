#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "problem.hpp"

namespace poolcheck::bench {

/// Says why a contestant, or one of its forms, does not cover a problem.
class CannotRun : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A call with all its set-up done. It lives for one turn, and so must any thread that it owns.
struct Prepared {
  /// The only thing that is timed.
  std::function<void()> run;
  /// Puts the last answer into the problem's buffers, if `run` leaves it elsewhere.
  std::function<void()> collect = [] {};
};

/// One way of calling a contestant. The fastest that answers rightly counts.
struct Form {
  std::string name;
  std::function<Prepared()> prepare;
};

enum class Role {
  floor,    ///< Moves the memory, and has no answer.
  subject,  ///< Is compared with the peers and the floor.
  peer
};

struct Contestant {
  std::string name;
  Role role;
  std::string version;
  /// The forms may keep references to the problem.
  std::function<std::vector<Form>(const Problem&, int threads)> forms;
};

Contestant floor_contestant();
/// An empty name stands for the best instruction set. Throws InputError for an unknown one.
Contestant optimized_contestant(const std::string& instruction_set);
Contestant libtorch_contestant();
Contestant onednn_contestant();
Contestant onnxruntime_contestant();
/// Throws InputError.
Contestant plugin_contestant(const std::filesystem::path& file);

}  // namespace poolcheck::bench
