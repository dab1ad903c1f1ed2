#include "poolcheck/suites/diagnosis/kinship.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "poolcheck/reference/opsets.hpp"
#include "poolcheck/suites/acceptance.hpp"
#include "poolcheck/suites/diagnosis/sketch.hpp"

namespace poolcheck {
namespace {

using LookKind = translation::Look::Kind;

constexpr std::int64_t kLargestTraced = 1 << 17;
/// An average comes first, since every tap shows in it.
constexpr std::array kTracedReductions{Reduction::average, Reduction::maximum, Reduction::lp};

/// A case of some operator, to be compared with the shrunk one.
struct Relative {
  Case question;
  Plan plan;
  /// It has only the planes of the shrunk case, under plain windows. Otherwise it has its windows.
  bool is_plain = false;
  bool is_windowed = sketch_of(question, plan).look.kind == LookKind::windowed;

  auto order() const {
    return std::tuple(!is_windowed, std::ranges::find(kTracedReductions, plan.reduction),
                      question.op, !is_plain);
  }
};

/// The same windows by a kernel and a stride, if they are evenly spaced.
std::optional<Sketch> as_windowed(Sketch sketch) {
  if (sketch.look.kind == LookKind::windowed) return std::nullopt;
  sketch.look.kind = LookKind::windowed;
  for (Axis& axis : sketch.look.axes) {
    if (axis.output == 0 || axis.input % axis.output != 0) return std::nullopt;
    const std::int64_t kernel = axis.input / axis.output;
    axis = {axis.input, axis.output, kernel, axis.output == 1 ? 1 : kernel};
  }
  return sketch;
}

/// `axes` with fewer, as many, and more of those that have one element under one tap.
std::vector<std::vector<Axis>> at_each_rank(const std::vector<Axis>& axes) {
  constexpr std::size_t kMostAddedRank = 3;
  const auto is_idle = [](const Axis& axis) {
    return axis.input == 1 && axis.output == 1 && axis.kernel == 1 && axis.pad_begin == 0;
  };
  std::vector<Axis> busy = axes;
  std::erase_if(busy, is_idle);
  std::vector<std::vector<Axis>> ranks;
  for (std::vector<Axis> some :
       {busy, std::vector(std::ranges::find_if_not(axes, is_idle), axes.end()), axes}) {
    do {
      if (!some.empty() && std::ranges::count(ranks, some) == 0) ranks.push_back(some);
      some.emplace(some.begin());
    } while (some.size() <= kMostAddedRank);
  }
  return ranks;
}

/// In the order of their operators.
std::vector<Relative> relatives_of(const Case& shrunk, const Plan& plan, bool has_plain_ones) {
  std::vector<Relative> relatives;
  const auto add = [&](Case question, bool is_plain) {
    const Lowering lowering = lower(question);
    if (lowering.violation || std::ranges::count(relatives, question, &Relative::question) > 0)
      return;
    const bool has_same_sizes =
        question.input.size() == shrunk.input.size() &&
        element_count(output_shape(lowering.plan())) == element_count(output_shape(plan));
    if (is_plain || (has_same_sizes && question.op != shrunk.op))
      relatives.push_back({std::move(question), lowering.plan(), is_plain});
  };
  const auto add_sketch = [&](Sketch sketch, bool is_plain) {
    for (std::vector<Axis>& axes : at_each_rank(sketch.look.axes)) {
      sketch.look.axes = std::move(axes);
      for (const Reduction reduction : kTracedReductions) {
        sketch.look.reduction = reduction;
        if (auto question = case_in(sketch, shrunk.opset, 3 * kLargestTraced))
          add(std::move(*question), is_plain);
      }
    }
  };
  // A fault may be in how attributes are read, so these keep their spelling.
  const Family& family = family_of(shrunk.opset);
  for (const std::string& op : family.operator_names()) {
    const OperatorVersion* version = family.find_operator(op, shrunk.opset.version);
    if (version == nullptr) continue;
    Case copy{shrunk.opset, op, shrunk.attributes};
    std::erase_if(copy.attributes, [&](const auto& one) { return !version->has(one.first); });
    copy.indices = shrunk.indices && version->has_indices;
    copy.input = Tensor(plan.type, shrunk.input.shape());
    add(std::move(copy), false);
  }
  const Sketch own = sketch_of(shrunk, plan);
  add_sketch(own, false);
  if (const auto windowed = as_windowed(own)) add_sketch(*windowed, false);
  // Two windows, as runtimes hand a single one to a kernel of its own.
  for (const Axis& axis : {Axis{2, 2, 1}, Axis{3, 2, 2}, Axis{1, 1, 1}}) {
    if (!has_plain_ones) break;
    Sketch plain{
        {.type = plan.type, .layout = plan.layout, .axes = {axis}}, plan.batch, plan.channels};
    add_sketch(plain, true);
    plain.look.kind = LookKind::global;
    add_sketch(plain, true);
  }
  std::ranges::stable_sort(relatives, {}, &Relative::order);
  return relatives;
}

/// The plane of each element of an input or an output of `size` elements.
std::int64_t plane_at(const Plan& plan, std::int64_t size, std::int64_t element) {
  if (plan.layout == Layout::planar) return element / (size / (plan.batch * plan.channels));
  return (element / (size / plan.batch) * plan.channels) + (element % plan.channels);
}

/// Input elements that are positive among zeros, or whole planes of them.
using Marks = std::set<std::int64_t>;

/// Which outputs an input reaches does not depend on the reduction, so a target that reaches the
/// same wrong ones in two operators has lost or gained the same taps in both.
struct Trace {
  Marks reached;
  std::optional<Failure> failure;  ///< Only if the wrong ones are reached.
};

const Outputs* outputs_in(const std::optional<Observation>& response) {
  return response && response->answer ? std::get_if<Outputs>(&*response->answer) : nullptr;
}

Shape sizes_but_ones(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

class Tracer {
 public:
  Tracer(const Case& shrunk, const Plan& plan, const Failure& failure, const Respond& respond)
      : own_{shrunk, plan}, failure_(failure), respond_(respond), response_(respond(shrunk)) {}

  /// The failure of `relative`, if the target goes wrong on it as on the shrunk case.
  std::optional<Failure> like_failure(const Relative& relative) {
    if (!response_ || !response_->failure || broken_.contains(relative.question.op))
      return std::nullopt;
    if (!failure_.wrong_elements.empty()) return like_elements(relative);
    std::optional<Observation> response = ask(with_own_values(relative));
    if (!response || !response->failure || response->failure->kind != failure_.kind)
      return std::nullopt;
    const Outputs* ours = outputs_in(response_);
    const Outputs* theirs = outputs_in(response);
    const bool is_alike =
        ours != nullptr && theirs != nullptr
            ? has_same_form(*ours, *theirs)
            : response->failure->message == response_->failure->message && is_cured_alike(relative);
    return is_alike ? std::move(response->failure) : std::nullopt;
  }

 private:
  /// An operator that breaks down where the shrunk case does not is asked no more.
  std::optional<Observation> ask(const Case& question) {
    std::optional<Observation> response = respond_(question);
    if (response && !response->answer && response->failure->kind != failure_.kind)
      broken_.insert(question.op);
    return response;
  }

  Case with_own_values(const Relative& relative) const {
    Case question = relative.question;
    std::ranges::copy(own_.question.input.bytes(), question.input.bytes().begin());
    return question;
  }

  static bool has_same_form(const Outputs& ours, const Outputs& theirs) {
    return sizes_but_ones(ours.output.shape()) == sizes_but_ones(theirs.output.shape()) &&
           ours.output.type() == theirs.output.type();
  }

  /// Any two crashes look alike, so each way to make the case plainer must cure both or neither.
  bool is_cured_alike(const Relative& relative) {
    using Cure = void (*)(Sketch&, Axis&);
    constexpr std::array<Cure, 7> kCures{
        [](Sketch&, Axis& axis) { axis.kernel = 1; },
        [](Sketch&, Axis& axis) { axis.stride = 1; },
        [](Sketch&, Axis& axis) { axis.dilation = 1; },
        [](Sketch&, Axis& axis) { axis.pad_begin = axis.pad_end = 0; },
        [](Sketch& sketch, Axis&) { sketch.batch = sketch.channels = 1; },
        [](Sketch& sketch, Axis&) { sketch.look.type = ElementType::f32; },
        [](Sketch& sketch, Axis& axis) {
          axis = {};
          sketch = {{.kind = sketch.look.kind,
                     .reduction = sketch.look.reduction,
                     .axes = sketch.look.axes}};
        }};
    const auto fails_after = [&](const Relative& one, Cure cure) -> std::optional<bool> {
      Sketch sketch = sketch_of(one.question, one.plan);
      sketch.look.omits_strides = false;
      for (std::size_t i = 0; i < sketch.look.axes.size(); ++i) cure(sketch, sketch.look.axes[i]);
      const std::optional<Case> cured = case_in(sketch, one.question.opset, kLargestTraced);
      const std::optional<Observation> response = cured ? ask(*cured) : std::nullopt;
      if (!response) return std::nullopt;
      return response->failure && response->failure->kind == failure_.kind;
    };
    return std::ranges::all_of(kCures, [&](Cure cure) {
      const std::optional<bool> ours = fails_after(own_, cure);
      return !ours || fails_after(relative, cure).value_or(*ours) == *ours;
    });
  }

  std::optional<Failure> like_elements(const Relative& relative) {
    std::optional<Failure> found = relative.is_plain ? std::nullopt : same_answer(relative);
    const std::vector<Marks> inputs = marks_to_try(relative.is_plain);
    std::vector<std::optional<Trace>>& ours = traces_.at(relative.is_plain ? 1 : 0);
    if (ours.empty()) {
      for (const Marks& marks : inputs) ours.push_back(trace(own_, marks, relative.is_plain));
    }
    const auto is_wrong = [](const auto& one) { return one && one->failure; };
    if (!found && std::ranges::none_of(ours, is_wrong)) return std::nullopt;
    for (std::size_t number = 0; number < inputs.size(); ++number) {
      const std::optional<Trace>& own = ours[number];
      if (!own) continue;
      std::optional<Trace> theirs = trace(relative, inputs[number], relative.is_plain);
      if (!theirs || theirs->reached != own->reached) return std::nullopt;
      if (own->failure && theirs->failure &&
          (!found || theirs->failure->rules.size() < found->rules.size()))
        found = std::move(theirs->failure);
    }
    return found;
  }

  /// The failure of `relative` on the shrunk case's values, if it is the same wrong answer.
  std::optional<Failure> same_answer(const Relative& relative) {
    std::optional<Observation> response = ask(with_own_values(relative));
    const Outputs* ours = outputs_in(response_);
    const Outputs* theirs = outputs_in(response);
    if (ours == nullptr || theirs == nullptr || !response->failure ||
        response->failure->kind != failure_.kind ||
        response->failure->wrong_elements != failure_.wrong_elements)
      return std::nullopt;
    const auto wrong_values = [&](const Outputs& outputs) {
      return (failure_.kind == FailureKind::index ? outputs.indices.value() : outputs.output)
          .values();
    };
    return std::ranges::equal(wrong_values(*ours), wrong_values(*theirs), is_same_value)
               ? std::move(response->failure)
               : std::nullopt;
  }

  /// Where the shrunk case is not 0, and where it is not negative; everything, and all but the end;
  /// and then one place at a time.
  std::vector<Marks> marks_to_try(bool are_planes) const {
    constexpr std::int64_t kMostSingleMarks = 8;
    const Tensor& input = own_.question.input;
    const std::int64_t places = are_planes ? own_.plan.batch * own_.plan.channels : input.size();
    const auto place_of = [&](std::int64_t element) {
      return are_planes ? plane_at(own_.plan, input.size(), element) : element;
    };
    std::vector<Marks> all(3);
    for (std::int64_t element = 0; element < input.size(); ++element) {
      const std::int64_t place = place_of(element);
      if (input.at(element) != 0) all[0].insert(all[0].end(), place);
      all[2].insert(all[2].end(), place);
    }
    all[1] = all[2];
    for (std::int64_t element = 0; element < input.size(); ++element) {
      if (input.at(element) < 0) all[1].erase(place_of(element));
    }
    all.push_back(all[2]);
    all.back().erase(places - 1);
    for (std::int64_t place = 0; place < places; ++place) {
      if (places <= kMostSingleMarks || place == 0 || place == places - 1) all.push_back({place});
    }
    return all;
  }

  std::optional<Trace> trace(const Relative& one, const Marks& marks, bool are_planes) {
    // Large enough to survive an integer average, and held by every type.
    constexpr Number kMark = 64;
    const auto place_of = [&](const Tensor& tensor, std::int64_t element) {
      return are_planes ? plane_at(one.plan, tensor.size(), element) : element;
    };
    const auto reached_in = [&](const Tensor& output) {
      Marks reached;
      for (std::int64_t element = 0; element < output.size(); ++element) {
        if (output.at(element) > 0) reached.insert(reached.end(), place_of(output, element));
      }
      return reached;
    };
    Case question = one.question;
    for (std::int64_t element = 0; element < question.input.size(); ++element)
      question.input.set(element, marks.contains(place_of(question.input, element)) ? kMark : 0);
    std::optional<Observation> response = ask(question);
    const Outputs* outputs = outputs_in(response);
    if (outputs == nullptr || outputs->output.shape() != output_shape(one.plan))
      return std::nullopt;
    Trace found{reached_in(outputs->output)};
    if (response->failure && response->failure->kind == FailureKind::value &&
        found.reached != reached_in(Expectation(question).evaluation(0).principal.output))
      found.failure = std::move(response->failure);
    return found;
  }

  Relative own_;
  const Failure& failure_;
  const Respond& respond_;
  std::optional<Observation> response_;
  std::array<std::vector<std::optional<Trace>>, 2> traces_;  ///< By element, and by plane.
  std::set<std::string> broken_;
};

/// Older versions lack attributes, so which relatives a case has would depend on the version in
/// which the run happened to meet it.
Case in_newest_version(const Case& shrunk, const Failure& failure, const Respond& respond) {
  Case newer = shrunk;
  for (newer.opset.version = family_of(shrunk.opset).newest_version;
       newer.opset.version > shrunk.opset.version; --newer.opset.version) {
    const std::optional<Observation> response =
        lower(newer).violation ? std::nullopt : respond(newer);
    if (!response || !response->failure) continue;
    const Failure& found = *response->failure;
    if (found.kind == failure.kind && found.wrong_elements == failure.wrong_elements &&
        found.message == failure.message)
      return newer;
  }
  return shrunk;
}

Root trace_to_root(const Case& shrunk, const Failure& failure, const Respond& respond) {
  Root root{shrunk.op, failure.kind, failure.rule().id};
  const Lowering lowering = lower(shrunk);
  const Plan& plan = lowering.plan();
  const Bulk bulk = failure.wrong_elements.empty() ? Bulk::none : bulk_of(plan);
  bool is_shared = false;
  if (shrunk.input.size() <= kLargestTraced) {
    Tracer tracer(shrunk, plan, failure, respond);
    const auto own_order = Relative{shrunk, plan}.order();
    bool is_rooted = false;
    for (const Relative& relative : relatives_of(shrunk, plan, bulk == Bulk::many_planes)) {
      const bool may_be_root = !is_rooted && relative.order() < own_order;
      const bool may_share =
          !is_shared && bulk == Bulk::none && relative.plan.reduction != plan.reduction;
      const auto like = may_be_root || may_share ? tracer.like_failure(relative) : std::nullopt;
      if (!like) continue;
      if (may_be_root) root = {relative.question.op, like->kind, like->rule().id};
      is_rooted = is_rooted || may_be_root;
      is_shared = is_shared || may_share;
    }
  }
  // Else it would share its id with a fault in the arithmetic of that one operator.
  if (is_shared) root.rule += " shared";
  if (bulk != Bulk::none) root.rule.append(" ").append(name(bulk));
  return root;
}

}  // namespace

Root root_of(const Case& shrunk, const Failure& failure, const Respond& respond) {
  Root root{shrunk.op, failure.kind, failure.rule().id};
  if (!lower(shrunk).violation) {
    const bool is_small = shrunk.input.size() <= kLargestTraced;
    root = trace_to_root(is_small ? in_newest_version(shrunk, failure, respond) : shrunk, failure,
                         respond);
  }
  // Or its id could be an alias of another finding, which an entry for this one would then accept.
  root.rule += " root";
  return root;
}

}  // namespace poolcheck
