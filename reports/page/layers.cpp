#include "poolcheck/reports/scan/layers.hpp"

#include <algorithm>

#include "poolcheck/reports/page/attributes.hpp"
#include "poolcheck/reports/page/sections.hpp"

namespace poolcheck::reports {
namespace {

Html remark_entry(const Remark& remark) {
  Html text;
  if (!remark.condition.empty()) text = markup("<b>When {}:</b> ", {remark.condition});
  text += remark.text;
  for (const std::string& rule : remark.rules) text += markup(" <code>{}</code>", {rule});
  Html entry =
      markup("<dt{}>{}</dt><dd>{}</dd>",
             {attribute("class", remark.is_hazard() ? "failed" : ""), name(remark.kind), text});
  if (!remark.advice.empty())
    entry +=
        markup(R"(<dt class="passed">instead</dt><dd class="advice">{}</dd>)", {remark.advice});
  return entry;
}

Html layer_entry(const Layer& layer, bool with_model) {
  const PoolNode& node = layer.node;
  Html remarks;
  for (const Remark& remark : layer.remarks) remarks += remark_entry(remark);
  remarks += fact("same as", layer.counterpart);
  return markup(
      R"(<li class="{}"><header><h3><span>{}</span> {}</h3><code>{}</code>{}</header><dl>{}</dl></li>)"
      "\n",
      {layer.is_hazard() ? "hazard" : layer.status(), layer.status(),
       with_model ? layer.model + ": " + layer.title() : layer.title(), shapes_text(node),
       attribute_list(layer.version, node.attributes, node.indices), remarks});
}

}  // namespace

Html layers_section(const Result& result) {
  std::string lead = layers_headline(result);
  if (lead.empty()) return {};
  const std::vector<Layer>& layers = result.layers;
  const bool with_model = std::ranges::any_of(
      layers, [&](const Layer& layer) { return layer.model != layers.front().model; });
  if (!with_model && !layers.empty()) lead += " of " + layers.front().model;
  Html entries;
  for (const Layer& layer : layers) entries += layer_entry(layer, with_model);
  return markup(
      R"(<section id="layers"><h2>Layers</h2><p class="lead">The scan found {}.</p>{}</section>)",
      {lead, layers.empty() ? Html() : markup(R"(<ol class="layers card">{}</ol>)", {entries})});
}

}  // namespace poolcheck::reports
