#pragma once

#include <gtest/gtest.h>

#include <pugixml.hpp>
#include <string>

#include "poolcheck/reports/tests/samples.hpp"

namespace poolcheck {

/// Still escaped, and without scripts. XML forbids "]]>" here, though not in an attribute, and
/// pugixml does not check.
inline std::string text_between_tags(std::string source) {
  for (std::size_t at = source.find("<![CDATA["); at != std::string::npos;
       at = source.find("<![CDATA[", at)) {
    source.erase(at, source.find("]]>", at) + 3 - at);
  }
  std::string text;
  bool in_tag = false;
  bool in_attribute = false;
  for (const char letter : source) {
    if (letter == '<') in_tag = true;
    if (!in_tag) text += letter;
    if (in_tag && letter == '"') in_attribute = !in_attribute;
    if (letter == '>' && !in_attribute) in_tag = false;
  }
  return text;
}

/// junit.xml, or report.html, which is kept well-formed as XML so that it can be read this way.
class Document {
 public:
  explicit Document(const std::string& source) {
    const pugi::xml_parse_result parsed =
        document_.load_string(source.c_str(), pugi::parse_default | pugi::parse_ws_pcdata);
    EXPECT_TRUE(parsed) << parsed.description() << " at " << parsed.offset;
    EXPECT_TRUE(is_clean_text(source));
    EXPECT_EQ(text_between_tags(source).find("]]>"), std::string::npos);
  }

  /// The text of all that `path` selects, joined by '|'.
  std::string operator[](const std::string& path) const {
    std::string text;
    const pugi::xpath_query whole_text("string(.)");
    pugi::xpath_node_set nodes = document_.select_nodes(path.c_str());
    nodes.sort();
    for (const pugi::xpath_node& node : nodes) {
      text += (&node == nodes.begin() ? "" : "|") + whole_text.evaluate_string(node);
    }
    return text;
  }
  std::size_t count(const std::string& path) const {
    return document_.select_nodes(path.c_str()).size();
  }
  testing::AssertionResult says(const std::string& path, const std::string& part) const {
    const std::string text = (*this)[path];
    if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << text;
  }

 private:
  pugi::xml_document document_;
};

}  // namespace poolcheck
