#include <algorithm>
#include <set>
#include <utility>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reports/page/sections.hpp"
#include "poolcheck/reports/text.hpp"

// A tensor is drawn as one grid for each slice over its last two axes.
namespace poolcheck::reports {
namespace {

constexpr std::int64_t kMostColumns = 12;
constexpr std::int64_t kMostRows = 8;
constexpr std::size_t kMostSlices = 4;
constexpr std::size_t kLongestRefusal = 1000;

/// What sets a tensor apart from the one that it is compared with.
struct Marks {
  const char* style = "";        ///< The class of whatever is marked.
  std::set<std::int64_t> wrong;  ///< Flat positions.
  const Tensor* other = nullptr;
  bool compares_type = true;
};

struct Range {
  std::int64_t begin = 0;
  std::int64_t end = 0;
};

/// At most `most` of `size` positions: the first ones if they include `focus`, else those around
/// it.
Range around(std::int64_t focus, std::int64_t size, std::int64_t most) {
  const std::int64_t length = std::min(size, most);
  const std::int64_t begin = focus < length ? 0 : std::min(focus - (length / 2), size - length);
  return {begin, begin + length};
}

/// Whether the other tensor has the same rank, but no element at these coordinates.
bool is_unmatched(const Tensor& tensor, std::int64_t position, const Tensor* other) {
  if (other == nullptr || other->rank() != tensor.rank()) return false;
  const Shape at = coordinates_of(position, tensor.shape());
  return !std::ranges::equal(at, other->shape(), std::less<>());
}

class Grids {
 public:
  Grids(const Tensor& tensor, const Marks& marks)
      : tensor_(tensor),
        marks_(marks),
        columns_(tensor.rank() > 0 ? tensor.shape().back() : 1),
        rows_(tensor.rank() > 1 ? tensor.shape()[tensor.rank() - 2] : 1) {}

  Html draw() const {
    const std::set<std::int64_t> slices = chosen_slices();
    Html grids;
    for (const std::int64_t slice : slices) grids += draw_slice(slice);
    Html html = markup(R"(<div class="slices">{}</div>)", {grids});
    const std::int64_t drawn =
        std::ssize(slices) * std::min(rows_, kMostRows) * std::min(columns_, kMostColumns);
    if (drawn < tensor_.size()) {
      html += markup(R"(<p class="hint">{} of {} elements drawn</p>)",
                     {grouped(drawn), grouped(tensor_.size())});
    }
    return html;
  }

 private:
  std::int64_t area() const { return rows_ * columns_; }

  /// Those with a wrong element, and the first ones if there is none or all can be drawn whole.
  std::set<std::int64_t> chosen_slices() const {
    std::set<std::int64_t> slices;
    for (const std::int64_t position : marks_.wrong) {
      const bool is_inside = position >= 0 && position < tensor_.size();
      if (is_inside && slices.size() < kMostSlices) slices.insert(position / area());
    }
    const bool fits = rows_ <= kMostRows && columns_ <= kMostColumns &&
                      std::cmp_less_equal(tensor_.size() / area(), kMostSlices);
    if (!slices.empty() && !fits) return slices;
    for (std::int64_t slice = 0; slice * area() < tensor_.size(); ++slice) {
      if (slices.size() == kMostSlices) break;
      slices.insert(slice);
    }
    return slices;
  }

  Html slice_label(std::int64_t slice) const {
    if (tensor_.size() == area()) return {};
    const Shape at = coordinates_of(slice * area(), tensor_.shape());
    std::string label = "[";
    for (std::size_t axis = 0; axis + 2 < at.size(); ++axis) {
      label += std::to_string(at[axis]) + ", ";
    }
    return markup("<caption>{}:, :]</caption>", {label});
  }

  Html draw_element(std::int64_t position) const {
    const std::string text = element_text(tensor_.type(), tensor_.at(position));
    if (marks_.wrong.contains(position) || is_unmatched(tensor_, position, marks_.other)) {
      return markup(R"(<td class="{}"><mark>{}</mark></td>)", {marks_.style, text});
    }
    return markup("<td>{}</td>", {text});
  }

  Html draw_slice(std::int64_t slice) const {
    const std::int64_t start = slice * area();
    const auto wrong = marks_.wrong.lower_bound(start);
    const bool has_wrong = wrong != marks_.wrong.end() && *wrong < start + area();
    const std::int64_t focus = has_wrong ? *wrong - start : 0;
    const Range rows = around(focus / columns_, rows_, kMostRows);
    const Range columns = around(focus % columns_, columns_, kMostColumns);

    Html heads;
    for (std::int64_t column = columns.begin; column < columns.end; ++column) {
      heads += markup("<th>{}</th>", {std::to_string(column)});
    }
    Html body;
    for (std::int64_t row = rows.begin; row < rows.end; ++row) {
      Html elements;
      for (std::int64_t column = columns.begin; column < columns.end; ++column) {
        elements += draw_element(start + (row * columns_) + column);
      }
      body += markup("<tr><th>{}</th>{}</tr>", {std::to_string(row), elements});
    }
    return markup(R"(<table class="grid">{}<tr><th></th>{}</tr>{}</table>)",
                  {slice_label(slice), heads, body});
  }

  const Tensor& tensor_;
  const Marks& marks_;
  std::int64_t columns_;
  std::int64_t rows_;
};

Html draw_tensor(const char* role, const Tensor& tensor, const Marks& marks) {
  const auto mark_if = [&](bool differs, const Html& text) {
    return differs ? markup(R"(<mark class="{}">{}</mark>)", {marks.style, text}) : text;
  };
  const Tensor& other = marks.other != nullptr ? *marks.other : tensor;
  return markup(
      R"(<figure><figcaption>{} {} {}</figcaption>{}</figure>)",
      {role, mark_if(marks.compares_type && tensor.type() != other.type(), name(tensor.type())),
       mark_if(tensor.shape() != other.shape(), to_string(tensor.shape())),
       tensor.size() == 0 ? Html::verbatim(R"(<p class="hint">no elements</p>)")
                          : Grids(tensor, marks).draw()});
}

Html sentence(const Html& lead, std::string_view detail) {
  return markup(R"(<p class="no-tensor"><b>{}</b> {}</p>)", {lead, cut(detail, kLongestRefusal)});
}

Html draw_answer(const Finding& finding, const Answer& answer, const Answer* other_answer,
                 const char* style) {
  if (const auto* invalid = std::get_if<Invalid>(&answer)) {
    return sentence("Refused as invalid.", invalid->why);
  }
  if (const auto* unsupported = std::get_if<Unsupported>(&answer)) {
    return sentence("Unsupported.", unsupported->why);
  }
  const auto& outputs = std::get<Outputs>(answer);
  const Outputs* other = std::get_if<Outputs>(other_answer);
  Marks output_marks{style, {}, other != nullptr ? &other->output : nullptr};
  Marks index_marks{style};
  if (other != nullptr && other->indices) {
    index_marks.other = &*other->indices;
    index_marks.compares_type = outputs.index_type_stated && other->index_type_stated;
  }
  (finding.kind == FailureKind::index ? index_marks : output_marks)
      .wrong.insert(finding.wrong_elements.begin(), finding.wrong_elements.end());

  Html html = draw_tensor("output", outputs.output, output_marks);
  if (outputs.indices) {
    html += draw_tensor("indices", *outputs.indices, index_marks);
  } else if (index_marks.other != nullptr) {
    html += sentence("No indices.", "");
  }
  return html;
}

Html panel(const char* title, const Html& content) {
  return markup(R"(<div class="panel"><h5>{}</h5>{}</div>)", {title, content});
}

}  // namespace

Html drawn_case(const Finding& finding) {
  const Answer* actual = finding.actual ? &*finding.actual : nullptr;
  const Html actual_panel =
      panel(finding.target == kStoredAnswers ? "Stored" : "Actual",
            actual != nullptr ? draw_answer(finding, *actual, &finding.expected, "wrong")
                              : sentence("No answer:", symptom(finding.kind)));
  return markup(
      R"({}<div class="answers">{}{}</div>)",
      {panel("Input", draw_tensor("", finding.shrunk.input, {})),
       panel("Expected", draw_answer(finding, finding.expected, actual, "right")), actual_panel});
}

}  // namespace poolcheck::reports
