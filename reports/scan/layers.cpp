#include "poolcheck/reports/scan/layers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "poolcheck/reference/translation/translation.hpp"
#include "poolcheck/reports/markdown.hpp"
#include "poolcheck/reports/style.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

constexpr std::size_t kLongestLayerName = 120;
constexpr std::size_t kLongestLayerLine = 700;
constexpr std::size_t kMostMarkdownLayers = 20;

bool has_layers_part(const Result& result) {
  return result.run.suite == "scan" || !result.layers.empty();
}

std::string operator_text(const Layer& layer) {
  return translation::to_string(translation::Header{
      .op = layer.version, .attributes = layer.node.attributes, .indices = layer.node.indices});
}

std::string remark_text(const Remark& remark) {
  std::string text(name(remark.kind));
  if (!remark.condition.empty()) text += " when " + remark.condition;
  text += ": " + remark.text;
  return remark.rules.empty() ? text : text + " [" + joined(remark.rules) + "]";
}

std::vector<std::string> remark_lines(const Layer& layer) {
  std::vector<std::string> lines;
  for (const Remark& remark : layer.remarks) {
    lines.push_back(remark_text(remark));
    if (!remark.advice.empty()) lines.push_back("instead: " + remark.advice);
  }
  if (!layer.counterpart.empty()) lines.push_back("the same as " + layer.counterpart);
  return lines;
}

std::string markdown_span(std::string_view raw) {
  return markdown_code(cut(raw, kLongestLayerLine));
}

}  // namespace

std::string shapes_text(const PoolNode& node) {
  return fmt::format("{}{}{} -> {}", node.element_type, node.element_type.empty() ? "" : " ",
                     shape_text(node.input), shape_text(node.output));
}

std::string layers_headline(const Result& result) {
  if (!has_layers_part(result)) return "";
  if (result.layers.empty()) return "no pooling layers";
  const std::int64_t hazards = std::ranges::count_if(result.layers, &Layer::is_hazard);
  const std::int64_t unchecked = std::ranges::count(result.layers, "unchecked", &Layer::status);
  return fmt::format("{} in {}{}", hazards == 0 ? "no hazards" : counted(hazards, "hazard"),
                     counted(std::ssize(result.layers), "pooling layer"),
                     unchecked == 0 ? "" : ", " + grouped(unchecked) + " unchecked");
}

std::string layer_text(const Layer& layer) {
  std::string text = operator_text(layer) + "\n" + shapes_text(layer.node) + "\n";
  for (const std::string& line : remark_lines(layer)) text += line + "\n";
  return text;
}

std::string layers_terminal(const Result& result, bool colour) {
  const auto shown = [&](std::string_view raw, Style style) {
    return styled(cut(raw, kLongestLayerLine), style, colour);
  };
  std::string text;
  const Layer* previous = nullptr;
  for (const Layer& layer : result.layers) {
    if (previous == nullptr || previous->model != layer.model)
      text += shown(layer.model, Style::bold) + "\n";
    previous = &layer;
    const Style calm = layer.status() == "ok" ? Style::green : Style::yellow;
    text += fmt::format(
        "  {} {}  {}\n{:12}{}\n",
        shown(fmt::format("{:9}", layer.status()), layer.is_hazard() ? Style::red : calm),
        shown(abridged(layer.title(), kLongestLayerName), Style::bold),
        shown(shapes_text(layer.node), Style::plain), "",
        shown(operator_text(layer), Style::faint));
    for (const std::string& line : remark_lines(layer))
      text += fmt::format("{:12}{}\n", "",
                          shown(line, layer.is_hazard() ? Style::plain : Style::faint));
  }
  return text;
}

std::string layers_markdown(const Result& result) {
  if (!has_layers_part(result)) return "";
  std::string text = "### Layers: " + layers_headline(result) + "\n\n";
  std::vector<const Layer*> listed;
  for (const Layer& layer : result.layers) {
    if (layer.status() != "ok") listed.push_back(&layer);
  }
  std::ranges::stable_partition(listed, &Layer::is_hazard);
  const std::size_t shown = std::min(listed.size(), kMostMarkdownLayers);
  for (std::size_t number = 0; number < shown; ++number) {
    const Layer& layer = *listed[number];
    text += fmt::format("- **{}** {} in {}: {}\n", layer.status(), markdown_span(layer.title()),
                        markdown_span(layer.model),
                        markdown_span(operator_text(layer) + ", " + shapes_text(layer.node)));
    for (const std::string& line : remark_lines(layer)) text += "  - " + markdown_span(line) + "\n";
  }
  if (shown < listed.size())
    text += fmt::format("- ... and {} more in the report\n", listed.size() - shown);
  return listed.empty() ? text : text + "\n";
}

}  // namespace poolcheck::reports
