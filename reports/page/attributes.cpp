#include "poolcheck/reports/page/attributes.hpp"

#include <nlohmann/json.hpp>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

/// As in a case file, where 2, 2.0 and "2" differ.
std::string value_text(const Attribute& value) {
  std::vector<std::string> items;
  items.reserve(value.items.size());
  for (const Scalar& item : value.items) items.push_back(to_text(to_json(Attribute::scalar(item))));
  return value.is_list ? "[" + joined(items) + "]" : joined(items);
}

}  // namespace

Html attribute_list(std::string_view op, const Attributes& attributes, bool has_indices) {
  constexpr std::size_t kLongestValue = 200;
  Html items = markup("<li><b>{}</b></li>", {op});
  for (const auto& [key, value] : attributes)
    items += markup("<li>{} <b>{}</b></li>", {key, cut(value_text(value), kLongestValue)});
  if (has_indices) items += Html::verbatim("<li>with indices</li>");
  return markup(R"(<ul class="attributes">{}</ul>)", {items});
}

}  // namespace poolcheck::reports
