#pragma once

#include <functional>
#include <optional>
#include <string>

#include "poolcheck/core/case.hpp"
#include "poolcheck/suites/diagnosis/confirmation.hpp"
#include "poolcheck/suites/failure.hpp"

// One fault with no cause shows in several operators, and breaks several rules. Each of its
// failures is traced to the first operator in which the target goes wrong in the same way, so that
// all get one id, whichever of them a run happens to meet.
namespace poolcheck {

/// Nothing if the case cannot be put to the target.
using Respond = std::function<std::optional<Observation>(const Case&)>;

/// What the id of a finding with no cause is made of, beside the target and the family.
struct Root {
  std::string op;
  FailureKind kind = FailureKind::value;
  /// With what else tells the fault from others that break it: "onnx/average many-planes root".
  std::string rule;
};

/// `failure` is that of `shrunk`.
Root root_of(const Case& shrunk, const Failure& failure, const Respond& respond);

}  // namespace poolcheck
