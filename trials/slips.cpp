#include "poolcheck/trials/slips.hpp"

#include <string>
#include <vector>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"

namespace poolcheck::trials {

const Slip& slip_named(std::string_view name) {
  std::vector<std::string> known;
  for (const Slip& slip : kSlips) {
    if (slip.name == name) return slip;
    known.emplace_back(slip.name);
  }
  const auto nearest = likely_misspelling_of(name, known);
  throw InputError("unknown slip " + in_quotes(name) +
                   (nearest ? "; did you mean " + in_quotes(*nearest) + "?" : ".") +
                   " `poolcheck-trials list` names them all");
}

Slips::Slips(std::string_view names) {
  if (names == "none") return;
  for (std::size_t start = 0; start <= names.size();) {
    const std::size_t end = std::min(names.find('+', start), names.size());
    made_.set(&slip_named(names.substr(start, end - start)) - kSlips.data());
    start = end + 1;
  }
}

}  // namespace poolcheck::trials
