#pragma once

#include <cstdint>
#include <istream>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "poolcheck/formats/models/model.hpp"

// What read_model chooses between. Their errors do not name the file.
namespace poolcheck::models {

/// Bodies within bodies. Protobuf gives up at about 30.
inline constexpr int kDeepestBody = 24;

ModelPools read_onnx(std::istream& file, std::int64_t bytes, const ModelRequest& request);
ModelPools read_ir(std::istream& file, const ModelRequest& request);

/// "outer/inner", or "inner" at the top.
std::string within(const std::string& outer, const std::string& inner);

/// Nothing unless all of `numbers` are known, and are 32-bit integers.
std::optional<Shape> whole_numbers(const std::optional<std::vector<Number>>& numbers);

/// Counts the nodes that may pool, under rules that poolcheck does not have.
class OtherPools {
 public:
  void add(const std::string& op) { ++counts_[op]; }
  /// Adds it if its name says that it pools.
  void consider(const std::string& op);
  void add_note(std::vector<std::string>& notes) const;

 private:
  std::map<std::string, std::int64_t> counts_;
};

}  // namespace poolcheck::models
