#include "problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>
#include <numeric>
#include <random>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/formats/case_json.hpp"
#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/targets/layouts.hpp"

namespace poolcheck::bench {
namespace {

/// Too many for a branch predictor to learn.
constexpr std::int64_t kDistinctElements = 40'000;
constexpr std::int64_t kFewestDistinctPlanes = 3;

Plan plan_of(const Case& question) {
  const Lowering lowering = lower(question);
  if (lowering.violation) throw InputError("the case is invalid: " + lowering.violation->why);
  if (question.input.size() == 0 || element_count(output_shape(lowering.plan())) == 0)
    throw InputError("the case has an empty input or output, so there is nothing to time");
  return lowering.plan();
}

Plan of_planes(Plan plan, std::int64_t planes) {
  plan.layout = Layout::planar;
  plan.has_batch_axis = true;
  plan.batch = 1;
  plan.channels = planes;
  if (plan.indices) plan.indices->batch_step = plan.indices->channel_step = 0;
  return plan;
}

/// Floats lie between -1 and 1, and integers are those of a byte.
void fill_at_random(Tensor& tensor, std::mt19937& random) {
  const ElementTraits& type = traits(tensor.type());
  const int least = type.lowest < 0 ? -128 : 0;
  for (std::int64_t element = 0; element < tensor.size(); ++element) {
    const Number bits = type.is_float ? random() : random() % 256;
    tensor.set(element, type.is_float ? (bits / 0x1p31L) - 1 : bits + least);
  }
}

/// Calls `visit(element, plane, place in the plane)` in the order of the plan's layout.
template <class Visit>
void for_each_element(const Plan& plan, std::int64_t places, Visit visit) {
  const bool is_planar = plan.layout == Layout::planar;
  const std::int64_t rows = is_planar ? plan.channels : places;
  const std::int64_t columns = is_planar ? places : plan.channels;
  std::int64_t element = 0;
  for (std::int64_t first = 0; first < plan.batch * plan.channels; first += plan.channels) {
    for (std::int64_t row = 0; row < rows; ++row) {
      for (std::int64_t column = 0; column < columns; ++column)
        visit(element++, first + (is_planar ? row : column), is_planar ? column : row);
    }
  }
}

Buffer spread(const Tensor& planes, const std::vector<std::int64_t>& plane_of, const Plan& plan) {
  const std::size_t bytes = traits(plan.type).bytes;
  const std::int64_t places = planes.size() / planes.shape()[1];
  Buffer buffer(plane_of.size() * places * bytes);
  for_each_element(plan, places, [&](std::int64_t element, std::int64_t plane, std::int64_t place) {
    std::memcpy(buffer.data() + (element * bytes),
                &planes.bytes()[((plane_of[plane] * places) + place) * bytes], bytes);
  });
  return buffer;
}

Plan with_layout(Plan plan, Layout layout) {
  plan.layout = layout;
  return plan;
}

}  // namespace

Shape sizes_of(const std::vector<Axis>& axes, std::int64_t Axis::* field) {
  Shape sizes;
  for (const Axis& axis : axes) sizes.push_back(axis.*field);
  return sizes;
}

std::int64_t plane_size(const Plan& plan, std::int64_t Axis::* field) {
  return element_count(sizes_of(plan.axes, field)).value();
}

Workload::Workload(const Layer& layer) : question(layer.question) {
  if (layer.shape_to_fill) question.input = Tensor(question.input.type(), *layer.shape_to_fill);
  plan = at_place(layer.place, [&] { return plan_of(question); });
  plane_of.resize(plan.batch * plan.channels);
  std::iota(plane_of.begin(), plane_of.end(), 0);

  std::int64_t distinct = std::ssize(plane_of);
  if (layer.shape_to_fill) {
    const std::int64_t enough = kDistinctElements / plane_size(plan, &Axis::input);
    distinct = std::min(distinct, std::max(enough, kFewestDistinctPlanes));
  }
  const Plan small = of_planes(plan, distinct);
  planes = Tensor(plan.type, input_shape(small));
  if (layer.shape_to_fill) {
    // NOLINTNEXTLINE(bugprone-random-generator-seed): every run must time the same values.
    std::mt19937 random;
    fill_at_random(planes, random);
    std::generate(plane_of.begin() + distinct, plane_of.end(), [&] { return random() % distinct; });
  } else {
    const Tensor planar = in_layout(question.input, plan, Layout::planar);
    std::ranges::copy(planar.bytes(), planes.bytes().begin());
  }
  evaluation = evaluate(small, planes, Accumulation::at_least_f32);
}

Buffer::Buffer(std::size_t size) : size_(size), memory_(nullptr, std::free) {
  constexpr std::size_t kPage = 4096;
  constexpr std::size_t kPagesAfter = 17;
  const std::size_t whole = ((size / kPage) + kPagesAfter) * kPage;
  memory_.reset(static_cast<std::byte*>(std::aligned_alloc(kPage, whole)));
  if (!memory_) throw std::bad_alloc();
  std::memset(data(), 0, whole);
}

Problem::Problem(const Workload& workload, Layout layout)
    : workload_(workload),
      plan_(with_layout(workload.plan, layout)),
      input_(spread(workload.planes, workload.plane_of, plan_)),
      output_(element_count(output_shape(plan_)).value() * traits(plan_.type).bytes),
      indices_(plan_.indices ? element_count(output_shape(plan_)).value() * sizeof(std::int64_t)
                             : 0),
      principal_(spread(workload.evaluation.principal.output, workload.plane_of, plan_)) {}

std::span<std::byte> Problem::indices() const {
  if (!plan_.indices) return {};
  const std::size_t count = indices_.bytes().size() / sizeof(std::int64_t);
  return indices_.bytes().first(count * traits(plan_.indices->type).bytes);
}

std::int64_t Problem::first_index_of(std::int64_t plane) const {
  return (plane / plan_.channels * plan_.indices->batch_step) +
         (plane % plan_.channels * plan_.indices->channel_step);
}

void Problem::number_indices(
    const std::function<std::int64_t(std::int64_t, std::int64_t)>& position) const {
  const IndexNumbering& numbering = *plan_.indices;
  const std::size_t bytes = traits(numbering.type).bytes;
  // `position` may read the same buffer, but no index lands on one that is still to be read.
  for_each_element(plan_, plane_size(plan_, &Axis::output),
                   [&](std::int64_t element, std::int64_t plane, std::int64_t window) {
                     std::int64_t rest = position(element, window);
                     std::int64_t index = first_index_of(plane);
                     for (std::size_t axis = plan_.axes.size(); axis-- > 0;) {
                       index += rest % plan_.axes[axis].input * numbering.axis_steps[axis];
                       rest /= plan_.axes[axis].input;
                     }
                     store_element(numbering.type, index, indices_.data() + (element * bytes));
                   });
}

void Problem::spoil_outputs() const {
  constexpr std::byte kUnwritten{0x45};
  std::ranges::fill(output_.bytes(), kUnwritten);
  std::ranges::fill(indices_.bytes(), kUnwritten);
}

std::optional<std::string> Problem::first_mistake() const {
  const bool is_principal = std::memcmp(output_.data(), principal_.data(), output().size()) == 0;
  if (is_principal && !plan_.indices) return std::nullopt;

  const Evaluation& evaluation = workload_.evaluation;
  const std::int64_t windows = plane_size(plan_, &Axis::output);
  const auto load = [](ElementType type, const Buffer& buffer, std::int64_t element) {
    return load_element(type, buffer.data() + (element * traits(type).bytes));
  };
  std::optional<std::string> mistake;
  for_each_element(
      plan_, windows, [&](std::int64_t element, std::int64_t plane, std::int64_t window) {
        if (mistake) return;
        const auto note = [&](std::string_view what, ElementType type, Number is, Number expected) {
          mistake = fmt::format("{}{} is {}, expected {}", what,
                                to_string(coordinates_of(element, output_shape(plan_))),
                                element_text(type, is), element_text(type, expected));
        };
        const std::int64_t source = (workload_.plane_of[plane] * windows) + window;
        const ElementExpectation& acceptable = evaluation.elements[source];
        // The opsets leave open whether NaN wins, which of equals does, and what no element gives.
        const WindowFacts& facts = acceptable.facts;
        if (facts.undefined || facts.nan) return;
        const Number value = load(plan_.type, output_, element);
        if (!acceptable.values.contains(value)) {
          note("output", plan_.type, value, evaluation.principal.output.at(source));
        } else if (plan_.indices && !facts.tied) {
          const Number index = load(plan_.indices->type, indices_, element);
          const Number expected = evaluation.principal.indices->at(source) + first_index_of(plane);
          if (index != expected) note("indices", plan_.indices->type, index, expected);
        }
      });
  return mistake;
}

}  // namespace poolcheck::bench
