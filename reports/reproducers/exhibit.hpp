#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "poolcheck/formats/model_shapes.hpp"
#include "poolcheck/reference/bounds.hpp"
#include "poolcheck/reference/lowering.hpp"
#include "poolcheck/suites/result.hpp"

namespace poolcheck::reports {

/// What a reproducer can call without poolcheck.
enum class Callee {
  none,
  onnxruntime,
  openvino,
  torch,
  onnx_reference,
  tract,
  mindspore,
  program,
  function,
  plugin
};

/// A finding, and what its reproducers have to know of the run. It keeps references.
struct Exhibit {
  Exhibit(const Result& result, const Finding& shown);

  const Finding& finding;
  const Case& question;
  std::string replay_options;
  std::string version;  ///< Of the target.
  std::string poolcheck_version;
  Callee callee = Callee::none;
  std::string argument;  ///< What follows "exec:", "python:" or "plugin:".
  /// The code paths that failed. After a breakdown, which names none, all that the case has.
  std::vector<std::string> paths;
  std::vector<Layout> layouts;  ///< That the target declared.
  /// Nothing for a case that this release does not know, or cannot judge.
  std::optional<Lowering> lowering;

  bool is_strict = false;
  Accumulation accumulation = Accumulation::at_least_f32;
  double timeout = 10;   ///< Seconds.
  double memory = 2048;  ///< MiB.

  /// Null for an invalid case.
  const Plan* plan() const;
  /// "onnxruntime 1.24.2"
  std::string target_text() const;
  /// Sentences of raw text on what is wrong, for the head of a source file.
  std::vector<std::string> description() const;
};

/// How a runtime's code path puts a case into a model.
struct ModelForm {
  Case question;  ///< With indices where the path adds them.
  ModelShapes shapes = ModelShapes::fixed;
};

ModelForm model_form(const Case& question, std::string_view path);

/// Whether the case is of ONNX or OpenVINO, and its attributes can be written into a model.
bool has_model(const Case& question);

}  // namespace poolcheck::reports
