// What sets off a refusal or a crash.
#include <algorithm>

#include "poolcheck/reference/geometry.hpp"
#include "poolcheck/suites/diagnosis/causes/causes.hpp"
#include "poolcheck/suites/diagnosis/rewriting.hpp"

namespace poolcheck {
namespace {

struct Trigger {
  std::string name;
  std::string phrase;
  bool (*occurs)(const Case&, const Plan&);
  void (*remedy)(Case&, const Plan&, int);
  int remedies = 1;
};

template <class Change>
std::vector<Axis> changed_axes(const Plan& plan, Change change) {
  std::vector<Axis> axes = plan.axes;
  std::ranges::for_each(axes, change);
  return axes;
}

void spell_out_pads(Case& question, const Plan& plan, int /*variant*/) {
  set_ceil(question, false);
  set_pads(question, plan.axes);
}

std::vector<Trigger> triggers() {
  return {
      {"empty-output", "an output with no element",
       [](const Case& question, const Plan& plan) {
         return question.input.size() > 0 && element_count(output_shape(plan)) == 0;
       },
       [](Case& question, const Plan& plan, int) {
         Plan grown = plan;
         for (Axis& axis : grown.axes) axis.input += axis.output == 0 ? axis.stride : 0;
         set_input(question, grown, plan.type);
       }},
      {"empty-input", "an input with no element",
       [](const Case& question, const Plan&) { return question.input.size() == 0; },
       [](Case& question, const Plan& plan, int) {
         Plan grown = plan;
         grown.batch = std::max<std::int64_t>(plan.batch, 1);
         grown.channels = std::max<std::int64_t>(plan.channels, 1);
         for (Axis& axis : grown.axes) axis.input = axis.input == 0 ? extent(axis) : axis.input;
         set_input(question, grown, plan.type);
       }},
      {"oversized-window", "a window that is longer than the padded input",
       [](const Case&, const Plan& plan) {
         return std::ranges::any_of(
             plan.axes, [](const Axis& axis) { return axis.output > 0 && room(axis) < 0; });
       },
       [](Case& question, const Plan& plan, int) {
         Plan grown = plan;
         for (Axis& axis : grown.axes) axis.input -= std::min<std::int64_t>(room(axis), 0);
         set_input(question, grown, plan.type);
       }},
      {"ceil-with-auto-pad", "ceil mode together with automatic padding",
       [](const Case& question, const Plan&) {
         const Modes modes = modes_of(question);
         return modes.rounds_up && modes.padding != PaddingMode::given;
       },
       [](Case& question, const Plan& plan, int variant) {
         if (variant == 0) return set_ceil(question, false);
         set_pads(question, plan.axes);
       },
       2},
      {"dilated-same", "same padding with dilation",
       [](const Case& question, const Plan& plan) {
         return modes_of(question).is_same() && has_dilation(plan);
       },
       [](Case& question, const Plan& plan, int variant) {
         if (variant == 1) return spell_out_pads(question, plan, 0);
         set_field(question, &Axis::dilation,
                   changed_axes(plan, [](Axis& axis) { axis.dilation = 1; }));
       },
       2},
      {"negative-same", "same padding whose windows leave input over",
       [](const Case& question, const Plan& plan) {
         return modes_of(question).is_same() &&
                std::ranges::any_of(plan.axes,
                                    [](const Axis& axis) { return same_padding(axis) < 0; });
       },
       [](Case& question, const Plan& plan, int) {
         Plan cropped = plan;
         for (Axis& axis : cropped.axes)
           axis.input += std::min<std::int64_t>(same_padding(axis), 0);
         set_input(question, cropped, plan.type);
       }},
      {"uneven-pads", "an axis whose two pads differ",
       [](const Case& question, const Plan& plan) {
         return !modes_of(question).is_same() &&
                std::ranges::any_of(
                    plan.axes, [](const Axis& axis) { return axis.pad_begin != axis.pad_end; });
       },
       [](Case& question, const Plan& plan, int) {
         set_pads(question, changed_axes(plan, [](Axis& axis) {
                    axis.pad_begin = axis.pad_end = std::max(axis.pad_begin, axis.pad_end);
                  }));
       }},
      {"wide-pad", "a pad as long as the kernel",
       [](const Case& question, const Plan& plan) {
         return !modes_of(question).is_same() &&
                std::ranges::any_of(plan.axes, [](const Axis& axis) {
                  return std::max(axis.pad_begin, axis.pad_end) >= axis.kernel;
                });
       },
       [](Case& question, const Plan& plan, int) {
         // The input grows by what the pads lose, so that the windows stay.
         Plan grown = plan;
         for (Axis& axis : grown.axes) {
           for (std::int64_t* pad : {&axis.pad_begin, &axis.pad_end}) {
             const std::int64_t excess = std::max<std::int64_t>(*pad - axis.kernel + 1, 0);
             *pad -= excess;
             axis.input += excess;
           }
         }
         set_pads(question, grown.axes);
         set_input(question, grown, plan.type);
       }},
      {"absent-dilations", "a case that leaves dilations out",
       [](const Case& question, const Plan&) {
         return takes(question, "dilations") && !question.attributes.contains("dilations");
       },
       [](Case& question, const Plan& plan, int) {
         set_field(question, &Axis::dilation, plan.axes);
       }},
      {"i64-indices", "index_element_type i64",
       [](const Case& question, const Plan&) {
         return takes(question, "index_element_type") &&
                word_of(question, "index_element_type") != "i32";
       },
       [](Case& question, const Plan&, int) { set_scalar(question, "index_element_type", "i32"); }},
      {"index-axis", "an axis other than 0",
       [](const Case& question, const Plan&) {
         const auto axis = question.attributes.find("axis");
         return axis != question.attributes.end() && as_integer(axis->second.items.front()) != 0;
       },
       [](Case& question, const Plan&, int) { question.attributes.erase("axis"); }},
      {"ceil-torch", "rounding_type ceil_torch",
       [](const Case& question, const Plan&) {
         return word_of(question, "rounding_type") == "ceil_torch";
       },
       [](Case& question, const Plan&, int) { set_scalar(question, "rounding_type", "ceil"); }},
      {"same-lower", "same padding with the odd cell first",
       [](const Case& question, const Plan&) {
         return modes_of(question).padding == PaddingMode::same_lower;
       },
       [](Case& question, const Plan&, int) { set_padding(question, PaddingMode::same_upper); }},
      {"element-type", "an element type other than f32",
       [](const Case&, const Plan& plan) { return plan.type != ElementType::f32; },
       [](Case& question, const Plan& plan, int) { set_input(question, plan, ElementType::f32); }}};
}

}  // namespace

std::vector<Cause> trigger_causes() {
  using enum Cause::Symptom;
  std::vector<Cause> all{{.name = "crashes-on-invalid",
                          .sentence = "breaks down on an invalid case instead of refusing it",
                          .symptom = breakdown},
                         {.name = "forbidden-access",
                          .sentence = "reads or writes outside its buffers, or writes to its input",
                          .symptom = observed},
                         {.name = "unwritten-output",
                          .sentence = "leaves elements of an output unwritten",
                          .symptom = observed},
                         {.name = "uninitialised-output",
                          .sentence = "builds on what an output buffer held before the call",
                          .symptom = observed},
                         {.name = "uses-overread",
                          .sentence = "lets what it reads past a buffer into its answer",
                          .symptom = observed}};
  for (const Trigger& trigger : triggers()) {
    for (const Cause::Symptom symptom : {refusal, breakdown}) {
      all.push_back(
          {.name = (symptom == refusal ? "refuses-" : "crashes-on-") + trigger.name,
           .sentence = (symptom == refusal ? "refuses " : "breaks down on ") + trigger.phrase,
           .variants = trigger.remedies,
           .symptom = symptom,
           .trigger = trigger.occurs,
           .remedy = trigger.remedy});
    }
  }
  return all;
}

}  // namespace poolcheck
