#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "poolcheck/core/implementation.hpp"
#include "poolcheck/core/plan.hpp"

// Code under test as C++ callables: what a plug-in becomes, and what GoogleTest and libFuzzer take.
namespace poolcheck {

/// A code path throws this to say that the case breaks a rule of its opset.
class InvalidCase : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A code path throws this for a case that it does not cover.
class UnsupportedCase : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The guarded memory of one call.
class CaseBuffers {
 public:
  virtual ~CaseBuffers() = default;

  /// Of the case's input, and of the outputs.
  virtual Layout layout() const = 0;
  virtual const void* input() const = 0;
  /// Once for each call. Null if a size is negative or the whole is too large.
  virtual void* output(ElementType type, const Shape& shape) = 0;
  virtual void* indices(ElementType type, const Shape& shape) = 0;
};

struct CodePath {
  /// Gets valid cases only. `indices` is null unless the plan asks for them.
  using OnPlan = std::function<void(const Plan&, const void* input, void* output, void* indices)>;
  /// Owns its memory, so nothing is guarded. Takes one layout.
  using OnCase = std::function<Answer(const Case&)>;
  using OnCaseBuffers = std::function<void(const Case&, CaseBuffers&)>;

  std::string name;  ///< May be empty.
  std::variant<OnPlan, OnCase, OnCaseBuffers> run;
};

struct Kernel {
  std::string version{};
  std::string capabilities{};  ///< JSON, as in docs/targets.md.
  std::vector<CodePath> paths{};
  std::size_t alignment = 0;          ///< Of every buffer, in bytes. 0 for that of an element.
  std::size_t readable_past_end = 0;  ///< Bytes after every buffer that may be read, but not used.
};

/// Runs each case on each code path in each declared layout, and throws BrokenDown for a misuse of
/// memory. Throws InputError at once if the description is wrong.
std::unique_ptr<Implementation> load_kernel(Kernel kernel);

}  // namespace poolcheck
