#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <vector>

#include "poolcheck/formats/stored_case.hpp"
#include "poolcheck/trials/slip.hpp"

namespace poolcheck::trials {

/// Whether ONNX's own runner would accept `answer`: the stored shapes and types, and the stored
/// values within the test's tolerance. It knows no other readings.
bool passes_backend_test(const StoredCase& test, const Answer& answer);

/// The pooling tests among ONNX's backend tests.
class BackendTests {
 public:
  /// Throws InputError if there is none, or if one fails without any slip and so tells nothing.
  explicit BackendTests(const std::filesystem::path& folder);

  std::size_t size() const { return tests_.size(); }
  /// Nothing for a slip of another family.
  std::optional<bool> catches(const Slip& slip) const;

 private:
  std::vector<StoredCase> tests_;
};

}  // namespace poolcheck::trials
