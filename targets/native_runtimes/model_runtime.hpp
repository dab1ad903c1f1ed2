#pragma once

#include <list>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "poolcheck/core/implementation.hpp"
#include "poolcheck/formats/model_shapes.hpp"

namespace poolcheck::native {

/// An error that the runtime reported in an orderly way.
class RuntimeRefusal : public std::runtime_error {
 public:
  explicit RuntimeRefusal(const std::string& why, bool is_unimplemented = false)
      : std::runtime_error(why), is_unimplemented_(is_unimplemented) {}

  Answer answer() const;

 private:
  bool is_unimplemented_;
};

/// One way to put a case to a runtime.
struct CodePath {
  std::string name;
  ModelShapes shapes = ModelShapes::fixed;
  bool optimizes = true;
  /// The model has the indices as an output, though the case does not ask for them.
  bool adds_indices = false;
};

class CompiledModel {
 public:
  virtual ~CompiledModel() = default;
  /// Throws RuntimeRefusal.
  virtual Outputs run(const Tensor& input) = 0;
};

/// A runtime that compiles a model for each case and path.
///
/// It keeps the last few, because shrinking and diagnosis send one geometry with many inputs. A
/// model only ever sees one input shape, and is dropped after an error, so that it answers as a
/// new one would.
class ModelRuntime : public Implementation {
 public:
  std::vector<Reply> run(const Case& question) final;
  std::vector<Reply> run_path(const Case& question, const std::string& path) final;

 protected:
  /// The usual path comes first.
  ModelRuntime(std::vector<std::string> families, std::vector<CodePath> paths);

  /// Throws RuntimeRefusal, or InputError if no model can express the case.
  virtual std::unique_ptr<CompiledModel> compile(const Case& question, const CodePath& path) = 0;

 private:
  /// Everything that a compilation depends on.
  struct Source {
    Opset opset;
    std::string op;
    Attributes attributes;
    bool indices;
    ElementType type;
    Shape shape;
    ModelShapes shapes;
    bool optimizes;

    bool operator==(const Source&) const = default;
  };

  struct Compilation {
    Source source;
    std::unique_ptr<CompiledModel> model;
    Answer refusal;  ///< If there is no model.
  };

  Answer answer(const Case& question, const CodePath& path);
  /// Also moves it to the front of `recent_`.
  Compilation& compilation_for(const Case& question, const CodePath& path);

  std::vector<std::string> families_;
  std::vector<CodePath> paths_;
  std::list<Compilation> recent_;
};

/// A copy of a runtime's tensor.
Tensor copy_of(ElementType type, Shape shape, const void* data);

}  // namespace poolcheck::native
