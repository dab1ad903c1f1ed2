#include "layer.hpp"

#include <nlohmann/json.hpp>
#include <utility>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/formats/files.hpp"
#include "poolcheck/formats/json_stream.hpp"

namespace poolcheck::bench {
namespace {

constexpr std::int64_t kMostElements = std::int64_t{1} << 30;

/// If the input has no values, empties it so that it is a case's, and returns the shape it had.
std::optional<Shape> take_shape_to_fill(Json& json) {
  if (!json.is_object() || !json.contains("input")) return std::nullopt;
  Json& input = json["input"];
  if (!input.is_object() || input.contains("data")) return std::nullopt;
  Shape shape;
  for (const Json& size : expect_array(input, "shape"))
    shape.push_back(expect_integer(size, "a size"));
  if (element_count(shape).value_or(kMostElements + 1) > kMostElements)
    throw InputError("the shape " + to_string(shape) + " does not give 0 to 2^30 elements");
  input["shape"] = Json::array({0});
  input["data"] = Json::array();
  return shape;
}

}  // namespace

std::vector<Layer> read_layers(const std::filesystem::path& file) {
  std::ifstream stream = open_for_reading(file);
  JsonStream values(stream, file.string());
  std::vector<Layer> layers;
  for (Json json; values.next(json);) {
    Layer layer{.group = file.stem().string(), .place = values.place()};
    at_place(layer.place, [&] {
      layer.shape_to_fill = take_shape_to_fill(json);
      layer.question = case_from_json(json);
    });
    if (layer.question.name.empty())
      layer.question.name = "case-" + std::to_string(layers.size() + 1);
    layers.push_back(std::move(layer));
  }
  if (layers.empty()) throw InputError(file.string() + " holds no case");
  return layers;
}

}  // namespace poolcheck::bench
