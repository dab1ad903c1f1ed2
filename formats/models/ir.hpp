#pragma once

#include <cstddef>
#include <cstdint>
#include <istream>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "poolcheck/core/tensor.hpp"

// OpenVINO IR as a graph, and the steps of reading it.
namespace poolcheck::models {

inline constexpr std::int64_t kOpenSize = -1;

/// An output of a layer.
struct IrValue {
  std::string element_type;
  std::vector<std::string> names;
  std::optional<Shape> shape;  ///< May hold kOpenSize. Nothing for an unknown rank.
  /// Of a small tensor that does not depend on the model's data.
  std::optional<std::vector<Number>> elements;
};

struct IrEdge {
  std::size_t layer = 0;  ///< Into IrGraph::layers.
  std::size_t output = 0;

  bool operator==(const IrEdge&) const = default;
};

struct IrBody;

struct IrLayer {
  std::int64_t id = 0;
  std::string name;
  std::string type;
  std::string version;  ///< "opset8"
  std::map<std::string, std::string> data;
  std::vector<IrEdge> inputs;
  std::vector<IrValue> outputs;
  std::vector<IrBody> bodies;

  /// In lower case. Empty if absent.
  std::string word(const std::string& attribute) const;
  /// Nothing unless it is a list of 32-bit integers.
  std::optional<Shape> integers(const std::string& attribute) const;
};

struct IrGraph {
  std::vector<IrLayer> layers;  ///< Each after those that it reads.

  const IrValue& at(const IrEdge& edge) const { return layers[edge.layer].outputs[edge.output]; }
};

/// How an input of a layer reaches a Parameter of its body, in every iteration.
struct IrArgument {
  std::size_t input = 0;
  std::int64_t parameter_id = 0;
  std::optional<std::int64_t> sliced_axis;
};

struct IrBody {
  std::string name;  ///< "body", "then_body" or "else_body"
  IrGraph graph;
  std::vector<IrArgument> arguments;
};

/// The items of "1, 2,3".
std::vector<std::string> comma_separated(const std::string& text);

/// Takes the elements of small constants from `weights`, if that is there. Throws InputError.
IrGraph read_ir_graph(std::istream& xml, std::istream& weights);

/// Fills in the sizes that the file leaves open, as far as they follow from those of the
/// Parameters. Gives the types of the layers at which fixed sizes became open.
std::set<std::string> propagate_shapes(IrGraph& graph);

}  // namespace poolcheck::models
