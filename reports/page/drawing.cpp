#include "poolcheck/reports/page/drawing.hpp"

#include <algorithm>
#include <utility>

#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reports/digest.hpp"
#include "poolcheck/reports/page/arithmetic.hpp"
#include "poolcheck/reports/page/excerpt.hpp"
#include "poolcheck/reports/page/focus.hpp"
#include "poolcheck/reports/text.hpp"

namespace poolcheck::reports {
namespace {

struct DrawingLimits {
  GridLimits input;
  GridLimits output;
  std::size_t terms;
  std::size_t refusal_bytes;
  bool has_key;
};

constexpr DrawingLimits kAmpleLimits{{12, 8, 4, 2}, {6, 4, 3, 2}, 9, 240, true};
constexpr DrawingLimits kTightLimits{{5, 3, 1, 1}, {2, 1, 1, 1}, 3, 120, false};

/// Which side of the comparison an answer is on.
enum class Side { expected, actual };

/// Which input cells a window lights, as numbers into those drawn.
struct Lighting {
  std::vector<std::size_t> taps;
  std::optional<std::size_t> winner;
  std::optional<std::size_t> pointed;  ///< By a wrong index.
};

Html number_attribute(const char* name, std::optional<std::size_t> number) {
  return attribute(name, number ? std::to_string(*number) : "");
}

Html sentence(const Html& lead, const Html& detail) {
  return markup(R"(<p class="no-tensor"><b>{}</b> {}</p>)", {lead, detail});
}

Html figure(const Html& caption, const Tensor& tensor, const Excerpt& excerpt, const Html& grids) {
  const std::int64_t drawn = std::ranges::count_if(excerpt.cells(), [&](const Shape& at) {
    return position_in(tensor.shape(), at).has_value();
  });
  Html hint;
  if (tensor.size() == 0) hint = Html::verbatim("<p>no elements</p>");
  if (drawn < tensor.size()) {
    hint = markup("<p>{} of {} elements drawn</p>", {grouped(drawn), grouped(tensor.size())});
  }
  return markup("<figure><figcaption>{}</figcaption><div>{}</div>{}</figure>",
                {caption, grids, hint});
}

/// Large planes are drawn one at a time, so that a window and its output cell share a screen.
DrawingLimits limits_for(const std::optional<Geometry>& geometry, Room room) {
  constexpr double kLargestSharedPlane = 30;
  DrawingLimits limits = room == Room::ample ? kAmpleLimits : kTightLimits;
  if (!geometry) return limits;
  double cells = 1;
  for (const Dimension& dimension : geometry->dimensions()) {
    const auto [begin, end] = dimension.covered();
    if (dimension.is_spatial) cells *= static_cast<double>(end) - static_cast<double>(begin);
  }
  if (cells > kLargestSharedPlane) limits.input.planes = limits.output.planes = 1;
  return limits;
}

class Drawing {
 public:
  Drawing(const Finding& finding, Room room)
      : finding_(finding),
        geometry_(Geometry::of(finding)),
        limits_(limits_for(geometry_, room)),
        focus_(focus_of(finding, geometry_)),
        input_(input_extents(finding, geometry_, focus_), limits_.input),
        input_cells_(input_.cells()) {
    if (geometry_) windows_.emplace(geometry_->plan());
    window_number(focus_);
  }

  Html draw(std::string_view remark) {
    const Answer* actual = finding_.actual ? &*finding_.actual : nullptr;
    const Html expected_panel = draw_answer(finding_.expected, actual, Side::expected);
    const Html actual_panel = actual != nullptr
                                  ? draw_answer(*actual, &finding_.expected, Side::actual)
                                  : sentence("No answer:", symptom(finding_.kind));
    Html workings;
    for (const Shape& at : drawn_windows_) workings += draw_working(at, at == focus_ ? remark : "");
    return markup(
        R"(<div class="drawing"><div class="input"><h5>Input</h5>{}</div>)"
        R"(<div class="answers"><div class="expected"><h5>Expected</h5>{}</div>)"
        R"(<div class="actual"><h5>{}</h5>{}</div></div>)"
        R"(<div class="workings">{}</div></div>{})",
        {draw_input(), expected_panel, finding_.target == kStoredAnswers ? "Stored" : "Actual",
         actual_panel, workings, limits_.has_key ? key() : Html()});
  }

 private:
  /// The working of the output element at `at`, which is added if it is new.
  std::optional<std::size_t> window_number(const Shape& at) {
    if (!geometry_ || !geometry_->has_window(at)) return {};
    const std::size_t number = std::ranges::find(drawn_windows_, at) - drawn_windows_.begin();
    if (number == drawn_windows_.size()) drawn_windows_.push_back(at);
    return number;
  }

  /// What the marks in the input mean, as far as it can have them.
  Html key() const {
    if (drawn_windows_.empty()) return {};
    const auto has = [&](Ground ground) {
      return std::ranges::any_of(
          input_cells_, [&](const Shape& at) { return geometry_->ground_at(at) == ground; });
    };
    Html items;
    const auto add_if = [&](bool applies, const char* mark, const char* meaning) {
      if (applies) items += markup(R"(<li data-mark="{}">{}</li>)", {mark, meaning});
    };
    add_if(true, "tap", "tap of the window");
    add_if(geometry_->plan().reduction == Reduction::maximum, "winner", "its maximum");
    add_if(has(Ground::padding), "pad", "padding");
    add_if(has(Ground::overhang), "over", "overhang");
    add_if(finding_.kind == FailureKind::index, "pointed", "where the actual index points");
    add_if(geometry_->plan().indices.has_value(), "index", "index");
    add_if(drawn_windows_.size() > 1, "hint", "Point at an output cell to light its window");
    return markup(R"(<ul class="key">{}</ul>)", {items});
  }

  Working working_of(const Shape& at) {
    return {finding_, geometry_->plan(), windows_->at(at), at};
  }

  Lighting lighting_of(const Shape& at, const Working& working) const {
    const auto winner = working.winner();
    const auto wrong_index = working.wrong_index();
    const auto is_in_plane = [&](const Shape& cell) {
      for (std::size_t i = 0; i < at.size(); ++i) {
        if (!geometry_->dimensions()[i].is_spatial && cell[i] != at[i]) return false;
      }
      return true;
    };
    Lighting lighting;
    for (std::size_t number = 0; number < input_cells_.size(); ++number) {
      const Shape& cell = input_cells_[number];
      if (geometry_->is_tap(at, cell)) lighting.taps.push_back(number);
      const auto position = position_in(finding_.shrunk.input.shape(), cell);
      if (!position) continue;
      if (position == winner) lighting.winner = number;
      // Where each plane has its own numbers, an index means the element of the window's plane.
      if (wrong_index && geometry_->plan().indices &&
          *wrong_index == static_cast<Number>(geometry_->index_at(cell)) &&
          (!lighting.pointed || is_in_plane(cell))) {
        lighting.pointed = number;
      }
    }
    return lighting;
  }

  Html draw_working(const Shape& at, std::string_view remark) {
    const Working working = working_of(at);
    const Lighting lighting = lighting_of(at, working);
    std::vector<std::string> taps;
    taps.reserve(lighting.taps.size());
    for (const std::size_t tap : lighting.taps) taps.push_back(std::to_string(tap));
    return markup("<div{}{}{}{}><p>{}</p><p>{}</p></div>",
                  {attribute("data-taps", joined(taps, " ")),
                   number_attribute("data-winner", lighting.winner),
                   number_attribute("data-pointed", lighting.pointed),
                   attribute("class", at == focus_ ? "lit" : ""), working.equation(limits_.terms),
                   working.account() + (remark.empty() ? "" : " ") + std::string(remark)});
  }

  Html draw_input() {
    const Tensor& input = finding_.shrunk.input;
    const bool is_lit = geometry_ && geometry_->has_window(focus_);
    const Lighting lighting = is_lit ? lighting_of(focus_, working_of(focus_)) : Lighting();
    std::size_t number = 0;
    const Html grids = input_.draw([&](const Shape& at) {
      std::vector<std::string> classes;
      Html content;
      if (const auto position = position_in(input.shape(), at)) {
        content = element_text(input.type(), input.at(*position));
        if (geometry_ && geometry_->plan().indices) {
          content += markup("<sub>{}</sub>", {std::to_string(geometry_->index_at(at))});
        }
      } else {
        const bool is_padding = geometry_->ground_at(at) == Ground::padding;
        classes.emplace_back(is_padding ? "pad" : "over");
        content = classes.back();
      }
      if (std::ranges::binary_search(lighting.taps, number)) classes.emplace_back("tap");
      if (number == lighting.winner) classes.emplace_back("winner");
      if (number == lighting.pointed) classes.emplace_back("pointed");
      ++number;
      return markup("<td{}>{}</td>", {attribute("class", joined(classes, " ")), content});
    });
    std::string caption = std::string(name(input.type())) + " " + to_string(input.shape());
    if (geometry_) {
      caption += ' ';
      for (const Dimension& dimension : geometry_->dimensions()) caption += dimension.letter;
    }
    return figure(caption, input, input_, grids);
  }

  /// Over the cells of both tensors, so that one which only the other has leaves a hole.
  Html draw_tensor(const char* role, const Tensor& tensor, const Tensor* other,
                   bool has_wrong_elements, bool compares_type) {
    const bool is_aligned = other != nullptr && other->rank() == tensor.rank();
    const Shape& other_shape = is_aligned ? other->shape() : tensor.shape();
    const Excerpt excerpt(output_extents(tensor.shape(), other_shape, geometry_, focus_),
                          limits_.output);
    const Html grids = excerpt.draw([&](const Shape& at) {
      const auto position = position_in(tensor.shape(), at);
      const bool is_in_other = position_in(other_shape, at).has_value();
      if (!position && !is_in_other) return Html::verbatim("<th></th>");
      Html content = position ? element_text(tensor.type(), tensor.at(*position)) : "none";
      if (!position || !is_in_other ||
          (has_wrong_elements && std::ranges::binary_search(finding_.wrong_elements, *position))) {
        content = markup("<mark>{}</mark>", {content});
      }
      const auto window = window_number(at);
      std::vector<std::string> classes;
      if (!position) classes.emplace_back("hole");
      if (window && at == focus_) classes.emplace_back("lit");
      return markup("<td{}{}>{}</td>", {attribute("class", joined(classes, " ")),
                                        number_attribute("data-window", window), content});
    });
    const auto mark_if = [](bool differs, const Html& text) {
      return differs ? markup("<mark>{}</mark>", {text}) : text;
    };
    const Tensor& rival = other != nullptr ? *other : tensor;
    return figure(
        markup("{} {} {}",
               {role, mark_if(compares_type && tensor.type() != rival.type(), name(tensor.type())),
                mark_if(tensor.shape() != rival.shape(), to_string(tensor.shape()))}),
        tensor, excerpt, grids);
  }

  Html draw_answer(const Answer& answer, const Answer* other_answer, Side side) {
    if (const auto* invalid = std::get_if<Invalid>(&answer)) {
      return sentence(side == Side::expected ? "A refusal:" : "Refused:",
                      cut(invalid->why, limits_.refusal_bytes));
    }
    if (const auto* unsupported = std::get_if<Unsupported>(&answer)) {
      return sentence("Unsupported:", cut(unsupported->why, limits_.refusal_bytes));
    }
    const auto& outputs = std::get<Outputs>(answer);
    const Outputs* other = std::get_if<Outputs>(other_answer);
    const Tensor* other_indices = other != nullptr && other->indices ? &*other->indices : nullptr;
    const bool is_about_indices = finding_.kind == FailureKind::index;
    Html html = draw_tensor("output", outputs.output, other != nullptr ? &other->output : nullptr,
                            !is_about_indices, true);
    if (outputs.indices) {
      html +=
          draw_tensor("indices", *outputs.indices, other_indices, is_about_indices,
                      outputs.index_type_stated && other != nullptr && other->index_type_stated);
    } else if (other_indices != nullptr) {
      html += sentence("No indices.", "");
    }
    return html;
  }

  const Finding& finding_;
  std::optional<Geometry> geometry_;
  DrawingLimits limits_;
  Shape focus_;
  Excerpt input_;
  std::vector<Shape> input_cells_;
  std::optional<Windows> windows_;
  std::vector<Shape> drawn_windows_;
};

}  // namespace

Html drawn_case(const Finding& finding, Room room, std::string_view remark) {
  return Drawing(finding, room).draw(remark);
}

}  // namespace poolcheck::reports
