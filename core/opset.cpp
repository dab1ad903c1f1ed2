#include "poolcheck/core/opset.hpp"

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/parse.hpp"
#include "poolcheck/core/spelling.hpp"

namespace poolcheck {

std::string to_string(const Opset& opset) {
  return opset.version == 0 ? opset.family : opset.family + ":" + std::to_string(opset.version);
}

Opset parse_opset(std::string_view text) {
  const std::size_t colon = text.find(':');
  Opset opset{lower_case(text.substr(0, colon))};
  if (colon == std::string_view::npos) return opset;
  opset.version = parse_whole<int>(text.substr(colon + 1)).value_or(0);
  if (opset.version < 1) {
    throw InputError("unknown opset " + in_quotes(text) +
                     ": a version is a whole number from 1, as in 'onnx:22'");
  }
  return opset;
}

}  // namespace poolcheck
