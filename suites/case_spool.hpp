#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "poolcheck/formats/stored_case.hpp"
#include "poolcheck/targets/descriptor.hpp"

namespace poolcheck {

/// Cases in a temporary file that has no name, and so goes with the process. Throws
/// std::system_error.
class CaseSpool {
 public:
  CaseSpool();

  void add(const StoredCase& stored);
  std::int64_t size() const { return std::ssize(bounds_) - 1; }
  /// Several threads may call it at once.
  StoredCase at(std::int64_t number) const;

 private:
  Descriptor file_;
  std::vector<std::int64_t> bounds_{0};
  std::map<std::int64_t, BackendComparison> backends_;
};

}  // namespace poolcheck
