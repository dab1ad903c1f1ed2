#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/parse.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/models/onnx.hpp"
#include "poolcheck/formats/models/readers.hpp"

// ONNX's own inliner is not in every release that poolcheck builds with, sets no bound, and does
// not tell which call a node came from.
namespace poolcheck::models {
namespace {

using Nodes = google::protobuf::RepeatedPtrField<onnx::NodeProto>;
using Imports = google::protobuf::RepeatedPtrField<onnx::OperatorSetIdProto>;

constexpr std::size_t kDeepestCall = 64;
constexpr std::size_t kMostInlinedBytes = std::size_t{256} << 20U;
constexpr std::size_t kBytesOfBareNode = 512;

/// Overloads and default attributes are later additions to ONNX.
template <class Proto>
std::string overload_of(const Proto& proto) {
  if constexpr (requires { proto.overload(); }) return proto.overload();
  return "";
}

template <class Function>
std::vector<const onnx::AttributeProto*> defaults_of(const Function& function) {
  std::vector<const onnx::AttributeProto*> defaults;
  if constexpr (requires { function.attribute_proto(); }) {
    for (const auto& attribute : function.attribute_proto()) defaults.push_back(&attribute);
  }
  return defaults;
}

int standard_version(const Imports& imports, int otherwise) {
  for (const onnx::OperatorSetIdProto& import : imports) {
    if (import.domain().empty() || import.domain() == "ai.onnx")
      return static_cast<int>(std::clamp<std::int64_t>(import.version(), 0, INT32_MAX));
  }
  return otherwise;
}

std::vector<onnx::GraphProto*> bodies_of(onnx::AttributeProto& attribute) {
  std::vector<onnx::GraphProto*> bodies;
  if (attribute.has_g()) bodies.push_back(attribute.mutable_g());
  for (onnx::GraphProto& body : *attribute.mutable_graphs()) bodies.push_back(&body);
  return bodies;
}

void give_name(onnx::NodeProto& node) {
  if (!node.name().empty()) return;
  node.set_name(node.output_size() > 0 && !node.output(0).empty() ? node.output(0)
                                                                  : node.op_type());
}

bool holds_pool(const Nodes& nodes) {
  return std::ranges::any_of(nodes, [](const onnx::NodeProto& node) {
    return is_standard_pool(node) ||
           std::ranges::any_of(node.attribute(), [](const onnx::AttributeProto& attribute) {
             return holds_pool(attribute.g().node());
           });
  });
}

/// Rewrites the nodes of a function in the terms of one call.
class Binding {
 public:
  Binding(const onnx::FunctionProto& function, const onnx::NodeProto& call, std::size_t number)
      : suffix_(fmt::format("@{}", number)) {
    for (int at = 0; at < function.input_size(); ++at)
      names_.emplace(function.input(at), at < call.input_size() ? call.input(at) : "");
    for (int at = 0; at < std::min(function.output_size(), call.output_size()); ++at) {
      if (!call.output(at).empty()) names_.emplace(function.output(at), call.output(at));
    }
    for (const auto& attribute : call.attribute())
      attributes_.emplace(attribute.name(), &attribute);
    for (const auto* attribute : defaults_of(function))
      attributes_.emplace(attribute->name(), attribute);
  }

  std::string renamed(const std::string& name) const {
    const auto actual = names_.find(name);
    if (actual != names_.end()) return actual->second;
    return name.empty() ? name : name + suffix_;
  }

  void apply(onnx::NodeProto& node) const {
    give_name(node);
    for (std::string& name : *node.mutable_input()) name = renamed(name);
    for (std::string& name : *node.mutable_output()) name = renamed(name);
    google::protobuf::RepeatedPtrField<onnx::AttributeProto> formal;
    formal.Swap(node.mutable_attribute());
    for (onnx::AttributeProto& attribute : formal) {
      if (attribute.ref_attr_name().empty()) {
        for (onnx::GraphProto* body : bodies_of(attribute)) apply(*body);
        node.add_attribute()->Swap(&attribute);
      } else if (const auto actual = attributes_.find(attribute.ref_attr_name());
                 actual != attributes_.end()) {
        (*node.add_attribute() = *actual->second).set_name(attribute.name());
      }
    }
  }

 private:
  void apply(onnx::GraphProto& body) const {
    for (auto* values : {body.mutable_input(), body.mutable_output(), body.mutable_value_info()}) {
      for (onnx::ValueInfoProto& value : *values) value.set_name(renamed(value.name()));
    }
    for (onnx::TensorProto& tensor : *body.mutable_initializer())
      tensor.set_name(renamed(tensor.name()));
    for (onnx::NodeProto& node : *body.mutable_node()) apply(node);
  }

  std::string suffix_;
  std::map<std::string, std::string> names_;
  std::map<std::string, const onnx::AttributeProto*> attributes_;
};

class Inliner {
 public:
  explicit Inliner(onnx::ModelProto& model) : model_(model) {
    for (const onnx::FunctionProto& function : model.functions())
      functions_.emplace(Key(function.domain(), function.name(), overload_of(function)), &function);
  }

  Inlining run() {
    expand(*model_.mutable_graph(), {"", standard_version(model_.opset_import(), 0)}, 0);
    for (const onnx::FunctionProto& function : model_.functions()) {
      if (called_.contains(&function)) {
        add_imports(function.opset_import());
      } else if (holds_pool(function.node())) {
        result_.uncalled_with_pools.push_back(function.name());
      }
    }
    model_.clear_functions();
    return std::move(result_);
  }

 private:
  using Key = std::tuple<std::string, std::string, std::string>;

  void expand(onnx::GraphProto& graph, const NodeOrigin& origin, int depth) {
    if (depth > kDeepestBody)
      throw InputError(fmt::format("its subgraphs are nested more than {} deep", kDeepestBody));
    Nodes nodes;
    nodes.Swap(graph.mutable_node());
    for (onnx::NodeProto& node : nodes) add(node, graph, origin, depth);
  }

  void add(onnx::NodeProto& node, onnx::GraphProto& graph, const NodeOrigin& origin, int depth) {
    give_name(node);
    const auto function = functions_.find({node.domain(), node.op_type(), overload_of(node)});
    if (function != functions_.end())
      return add_call(*function->second, node, graph, origin, depth);
    for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
      for (onnx::GraphProto* body : bodies_of(attribute)) {
        const std::string scope = within(origin.scope, within(node.name(), attribute.name()));
        expand(*body, {scope, origin.opset_version}, depth + 1);
      }
    }
    // Shape inference knows the default domain only by its empty name.
    if (is_standard(node)) node.clear_domain();
    if (is_standard_pool(node)) {
      node.set_doc_string(std::to_string(result_.origins.size()));
      result_.origins.push_back(origin);
    }
    graph.add_node()->Swap(&node);
  }

  void add_call(const onnx::FunctionProto& function, const onnx::NodeProto& call,
                onnx::GraphProto& graph, const NodeOrigin& origin, int depth) {
    if (std::ranges::count(callers_, &function) > 0)
      throw InputError(fmt::format("the function {} calls itself", in_quotes(function.name())));
    if (callers_.size() == kDeepestCall)
      throw InputError(fmt::format("its functions are nested more than {} deep", kDeepestCall));
    called_.insert(&function);
    callers_.push_back(&function);
    const Binding binding(function, call, ++calls_);
    const NodeOrigin inner{
        within(origin.scope, fmt::format("{}({})", call.name(), function.name())),
        standard_version(function.opset_import(), origin.opset_version)};
    for (onnx::NodeProto node : function.node()) {
      binding.apply(node);
      inlined_bytes_ += node.ByteSizeLong() + inner.scope.size() + kBytesOfBareNode;
      if (inlined_bytes_ > kMostInlinedBytes) {
        throw InputError(fmt::format("the calls of its functions come to more than {} MiB of nodes",
                                     kMostInlinedBytes >> 20U));
      }
      add(node, graph, inner, depth);
    }
    // An output that is an input too, or is returned twice, already has another name.
    for (int at = 0; at < std::min(function.output_size(), call.output_size()); ++at) {
      const std::string value = binding.renamed(function.output(at));
      if (call.output(at).empty() || call.output(at) == value) continue;
      onnx::NodeProto& copy = *graph.add_node();
      copy.set_op_type("Identity");
      copy.add_input(value);
      copy.add_output(call.output(at));
    }
    callers_.pop_back();
  }

  void add_imports(const Imports& imports) {
    for (const onnx::OperatorSetIdProto& import : imports) {
      if (std::ranges::none_of(model_.opset_import(),
                               [&](const auto& own) { return own.domain() == import.domain(); }))
        *model_.add_opset_import() = import;
    }
  }

  onnx::ModelProto& model_;
  std::map<Key, const onnx::FunctionProto*> functions_;
  std::set<const onnx::FunctionProto*> called_;
  std::vector<const onnx::FunctionProto*> callers_;
  std::size_t calls_ = 0;
  std::size_t inlined_bytes_ = 0;
  Inlining result_;
};

}  // namespace

const NodeOrigin& Inlining::origin_of(const onnx::NodeProto& node) const {
  return origins.at(parse_whole<std::size_t>(node.doc_string()).value_or(origins.size()));
}

Inlining inline_functions(onnx::ModelProto& model) { return Inliner(model).run(); }

}  // namespace poolcheck::models
