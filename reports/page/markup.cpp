#include "poolcheck/reports/page/markup.hpp"

#include <algorithm>
#include <stdexcept>

#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {

constexpr auto kNowhere = std::string_view::npos;

Html::Html(std::string_view text) {
  for (const char letter : visible_text(text)) {
    switch (letter) {
      case '&': source_ += "&amp;"; break;
      case '<': source_ += "&lt;"; break;
      case '>': source_ += "&gt;"; break;
      case '"': source_ += "&quot;"; break;
      default: source_ += letter;
    }
  }
}

Html Html::verbatim(const char* source) {
  Html html;
  html.source_ = source;
  return html;
}

Html& Html::operator+=(const Html& other) {
  source_ += other.source_;
  return *this;
}

Html markup(const char* pattern, std::initializer_list<Html> values) {
  Html html;
  std::string_view rest = pattern;
  for (const Html& value : values) {
    const std::size_t slot = rest.find("{}");
    if (slot == kNowhere) throw std::logic_error(std::string("too many values for ") + pattern);
    html.source_.append(rest.substr(0, slot)).append(value.source_);
    rest.remove_prefix(slot + 2);
  }
  if (rest.find("{}") != kNowhere) {
    throw std::logic_error(std::string("too few values for ") + pattern);
  }
  html.source_ += rest;
  return html;
}

Html fill(const char* pattern, std::initializer_list<std::pair<std::string_view, Html>> slots) {
  Html html;
  std::string_view rest = pattern;
  for (std::size_t open = rest.find("{{"); open != kNowhere; open = rest.find("{{")) {
    const std::size_t close = rest.find("}}", open);
    const std::string_view name = rest.substr(open + 2, close - open - 2);
    const auto* slot =
        std::ranges::find_if(slots, [&](const auto& entry) { return entry.first == name; });
    if (close == kNowhere || slot == slots.end()) {
      throw std::logic_error("no value for the slot " + std::string(name));
    }
    html.source_.append(rest.substr(0, open)).append(slot->second.source_);
    rest.remove_prefix(close + 2);
  }
  html.source_ += rest;
  return html;
}

Html attribute(const char* name, std::string_view value) {
  return value.empty() ? Html() : markup(R"( {}="{}")", {name, value});
}

Html fact(const char* term, const Html& description) {
  return description.empty() ? Html() : markup("<dt>{}</dt><dd>{}</dd>", {term, description});
}

Html copyable(std::string_view text) {
  return markup(R"(<div class="copyable"><pre>{}</pre></div>)", {text});
}

}  // namespace poolcheck::reports
