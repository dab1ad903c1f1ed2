#pragma once

#include <string>
#include <vector>

#include "poolcheck/reports/reproducers/exhibit.hpp"
#include "poolcheck/reports/reproducers/literals.hpp"
#include "poolcheck/reports/reproducers/reproducers.hpp"
#include "poolcheck/reports/reproducers/right_answers.hpp"

// One function for each kind of reproducer.
namespace poolcheck::reports {

bool has_script(const Exhibit& exhibit);
std::string python_script(const Exhibit& exhibit, const RightAnswers& right);

std::string gtest_case(const Exhibit& exhibit, const RightAnswers& right);

/// `script` is empty if there is none.
std::string bug_report(const Exhibit& exhibit, const std::string& script);

/// An ONNX backend test, or OpenVINO IR with its data. None for other opsets.
std::vector<Reproducer> model_files(const Exhibit& exhibit, LongFiles long_files);

}  // namespace poolcheck::reports
