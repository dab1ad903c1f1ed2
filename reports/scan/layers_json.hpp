#pragma once

#include "poolcheck/formats/json.hpp"
#include "poolcheck/suites/scan/layer.hpp"

namespace poolcheck::reports {

/// An item of "layers" in results.json.
Json layer_json(const Layer& layer);

/// Throws InputError.
Layer layer_from_json(const Json& json);

}  // namespace poolcheck::reports
