#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "poolcheck/suites/result.hpp"

namespace poolcheck::reports {

inline constexpr std::string_view kReproducersFolder = "reproducers";
inline constexpr std::string_view kCaseFile = "case.json";
inline constexpr std::string_view kScriptFile = "reproduce.py";
inline constexpr std::string_view kGtestFile = "reproduce_test.cpp";
inline constexpr std::string_view kBugReportFile = "bug-report.md";

/// One file that helps to reproduce a finding.
struct Reproducer {
  std::string label;    ///< "Python script"
  std::string file;     ///< Relative to reproducer_folder: "onnx/model.onnx".
  std::string content;  ///< Valid UTF-8 without control characters but line feeds, if `is_text`.
  bool is_text = true;
};

/// What becomes of the files that hold a tensor of more than 65,536 elements.
enum class LongFiles {
  named_only,  ///< They are listed as not text, and without content.
  filled
};

/// The case, its replay command, a script, a GoogleTest case, a bug report and a model with its
/// data, as far as the finding's target and opset have them. `finding` is one of `result`.
std::vector<Reproducer> reproducers_of(const Result& result, const Finding& finding,
                                       LongFiles long_files = LongFiles::named_only);

/// Relative to --out: "reproducers/539db8015b44". Two builds of one runtime have the same ids, so
/// the second gets "-2". It needs no quoting in a shell or a link.
std::string reproducer_folder(const Result& result, const Finding& finding);

}  // namespace poolcheck::reports
