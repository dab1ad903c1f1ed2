#pragma once

#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>
#include <string>

#include "poolcheck/core/tensor.hpp"

namespace poolcheck {

/// An array that NumPy has saved, in version 1, 2 or 3 of its format. Errors are InputErrors.
class NpyFile {
 public:
  /// Reads the header, and checks it against the limits and the file's size.
  explicit NpyFile(const std::filesystem::path& path);

  const Shape& shape() const { return shape_; }
  /// As NumPy spells it: "<f4".
  const std::string& descr() const { return descr_; }
  /// Nothing if poolcheck has no such type.
  std::optional<ElementType> type() const;
  /// Whether an element is two bytes of no stated type, as ml_dtypes saves bfloat16. It is read so.
  bool is_untyped() const { return kind_ == 'V'; }
  bool has_16_bit_integers() const { return width_ == 2 && (kind_ == 'i' || kind_ == 'u'); }

  /// Calls `take` with the row-major position and the value of each element.
  void read(const std::function<void(std::int64_t, Number)>& take);

 private:
  std::string read_header();
  void read_descr();
  std::string read_bytes(std::size_t count);
  Number decode(const char* element) const;

  std::ifstream file_;
  std::string descr_;
  Shape shape_;
  bool is_column_major_ = false;
  bool is_big_endian_ = false;
  char kind_ = 0;
  std::size_t width_ = 0;
};

}  // namespace poolcheck
