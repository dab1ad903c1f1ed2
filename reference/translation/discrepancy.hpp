#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "poolcheck/core/answer.hpp"
#include "poolcheck/reference/translation/header.hpp"

// How two layers on the same input differ, and an input that shows it.
namespace poolcheck::translation {

/// A difference in one of the first three hides all later ones.
enum class Aspect { validity, shape, windows, reduction, divisor, rounding, indices, index_type };

/// "validity", "shape", "index-type"
std::string_view name(Aspect aspect);
/// "the output shape", "the divisor"
std::string_view phrase(Aspect aspect);

/// Empty if the plans give the same answer for every input.
std::vector<Aspect> differing_aspects(const Plan& first, const Plan& second);

struct Discrepancy {
  Aspect aspect = Aspect::validity;
  std::vector<const Rule*> rules;  ///< That decide it, the first layer's first.

  bool operator==(const Discrepancy&) const = default;
};

/// Under the principal readings. Empty if both are invalid.
std::vector<Discrepancy> discrepancies(const Lowering& first, const Lowering& second);

/// "the output shape (torch/late-window, openvino/ceil)"
std::string to_string(const Discrepancy& discrepancy);

/// Two cases on one input, and their answers, which differ.
struct Counterexample {
  Case first;
  Case second;
  Answer first_answer;
  Answer second_answer;
};

/// Plain data on which the two interpretations of these numbers differ. Nothing if they do not, or
/// if the layers are too large to show.
std::optional<Counterexample> counterexample(const Header& first, const Header& second,
                                             std::size_t first_interpretation = 0,
                                             std::size_t second_interpretation = 0);

/// The same on the smallest input for which the layers, with their attributes as they are, differ
/// as they do on their own input.
std::optional<Counterexample> smallest_counterexample(const Header& first, const Header& second);

}  // namespace poolcheck::translation
