#include "poolcheck/reports/scan/layers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "poolcheck/reports/text.hpp"
#include "poolcheck/suites/scan/wording.hpp"

namespace poolcheck::reports {
namespace {

constexpr std::size_t kLongestLayerName = 120;
constexpr std::size_t kLongestLayerLine = 700;
constexpr std::size_t kMostMarkdownLayers = 20;

bool has_layers_part(const Result& result) {
  return result.run.suite == "scan" || !result.layers.empty();
}

/// "f32 [1, 64, 112, 112] -> [1, 64, 56, 56]"
std::string shapes_text(const PoolNode& node) {
  return fmt::format("{}{}{} -> {}{}", node.element_type, node.element_type.empty() ? "" : " ",
                     shape_text(node.input), shape_text(node.output),
                     node.indices ? " with indices" : "");
}

std::string operator_text(const Layer& layer) {
  const std::string attributes = attributes_text(layer.node.attributes);
  return attributes.empty() ? layer.version : layer.version + " " + attributes;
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

bool has_several_models(const std::vector<Layer>& layers) {
  return std::ranges::count(layers, layers.front().model, &Layer::model) < std::ssize(layers);
}

/// A code span, whose fence is longer than any run of backticks within.
std::string markdown_span(std::string_view raw) {
  const std::string text = visible_line(cut(raw, kLongestLayerLine));
  std::string fence = "`";
  while (text.find(fence) != std::string::npos) fence += '`';
  return fence + " " + text + " " + fence;
}

Html layer_row(const Layer& layer, bool with_model) {
  Html remarks;
  for (const std::string& line : remark_lines(layer)) remarks += markup("<p>{}</p>", {line});
  return markup(R"(<tr class="{}"><th scope="row">{}</th><td>{}</td><td><code>{}</code></td>)"
                "<td><code>{}</code></td><td>{}</td></tr>\n",
                {layer.is_hazard() ? "hazard" : layer.status(),
                 with_model ? layer.model + ": " + layer.title() : layer.title(), layer.status(),
                 operator_text(layer), shapes_text(layer.node), remarks});
}

}  // namespace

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
  constexpr int kBold = 1;
  constexpr int kFaint = 2;
  constexpr int kRed = 31;
  constexpr int kGreen = 32;
  constexpr int kYellow = 33;
  const auto styled = [&](std::string_view raw, int style) {
    const std::string shown = visible_line(cut(raw, kLongestLayerLine));
    return colour ? fmt::format("\x1b[{}m{}\x1b[0m", style, shown) : shown;
  };
  std::string text;
  const Layer* previous = nullptr;
  for (const Layer& layer : result.layers) {
    if (previous == nullptr || previous->model != layer.model)
      text += styled(layer.model, kBold) + "\n";
    previous = &layer;
    const int calm = layer.status() == "ok" ? kGreen : kYellow;
    text +=
        fmt::format("  {} {}  {}\n{:12}{}\n",
                    styled(fmt::format("{:9}", layer.status()), layer.is_hazard() ? kRed : calm),
                    styled(abridged(layer.title(), kLongestLayerName), kBold),
                    styled(shapes_text(layer.node), 0), "", styled(operator_text(layer), kFaint));
    for (const std::string& line : remark_lines(layer))
      text += fmt::format("{:12}{}\n", "", styled(line, layer.is_hazard() ? 0 : kFaint));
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

Html layers_section(const Result& result) {
  if (!has_layers_part(result)) return {};
  Html body = markup("<p>The scan found {}.</p>\n", {layers_headline(result)});
  if (!result.layers.empty()) {
    const bool with_model = has_several_models(result.layers);
    Html rows;
    for (const Layer& layer : result.layers) rows += layer_row(layer, with_model);
    body += markup(R"(<div class="scroll"><table class="layers"><caption>{}</caption><thead><tr>)"
                   R"(<th scope="col">Layer</th><th scope="col">Status</th>)"
                   R"(<th scope="col">Operator</th><th scope="col">Shapes</th>)"
                   R"(<th scope="col">Remarks</th></tr></thead><tbody>{}</tbody></table></div>)",
                   {with_model ? "Several models" : result.layers.front().model, rows});
  }
  return markup("<section id=\"layers\"><h2>Layers</h2>\n{}</section>\n", {body});
}

}  // namespace poolcheck::reports
