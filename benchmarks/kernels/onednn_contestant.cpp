#include <fmt/format.h>
#include <omp.h>

#include <array>
#include <oneapi/dnnl/dnnl.hpp>
#include <unordered_map>

#include "contestant.hpp"
#include "peer_geometry.hpp"

namespace poolcheck::bench {
namespace {

using Memory = dnnl::memory;

const dnnl::engine& cpu_engine() {
  static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  return engine;
}

Memory::data_type onednn_type(ElementType type) {
  switch (type) {
    case ElementType::f64: return Memory::data_type::f64;
    case ElementType::f32: return Memory::data_type::f32;
    case ElementType::f16: return Memory::data_type::f16;
    case ElementType::bf16: return Memory::data_type::bf16;
    case ElementType::i8: return Memory::data_type::s8;
    case ElementType::u8: return Memory::data_type::u8;
    case ElementType::i32: return Memory::data_type::s32;
    case ElementType::i64: break;
  }
  throw CannotRun("it has no i64");
}

Memory::desc describe(const Plan& plan, std::int64_t Axis::* size) {
  using Tag = Memory::format_tag;
  constexpr std::array kPlanar{Tag::ncw, Tag::nchw, Tag::ncdhw};
  constexpr std::array kChannelsLast{Tag::nwc, Tag::nhwc, Tag::ndhwc};
  Shape shape = sizes_of(plan.axes, size);
  shape.insert(shape.begin(), {plan.batch, plan.channels});
  const auto& tags = plan.layout == Layout::planar ? kPlanar : kChannelsLast;
  return {shape, onednn_type(plan.type), tags.at(plan.axes.size() - 1)};
}

dnnl::primitive_attr with_user_scratchpad() {
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  return attributes;
}

/// Calls through the C interface, as the C++ one copies its arguments at each call.
Prepared prepare_primitive(const Problem& problem, const dnnl::primitive_desc& description,
                           const Memory& workspace) {
  const dnnl::engine& engine = cpu_engine();
  std::unordered_map<int, Memory> memories{
      {DNNL_ARG_SRC, Memory(description.src_desc(0), engine, problem.input().data())},
      {DNNL_ARG_DST, Memory(description.dst_desc(0), engine, problem.output().data())},
      {DNNL_ARG_SCRATCHPAD, Memory(description.scratchpad_desc(), engine)}};
  if (workspace) memories.emplace(DNNL_ARG_WORKSPACE, workspace);
  std::vector<dnnl_exec_arg_t> arguments;
  arguments.reserve(memories.size());
  for (const auto& [role, memory] : memories) arguments.push_back({role, memory.get()});
  return {[arguments, owners = std::move(memories), primitive = dnnl::primitive(description),
           stream = dnnl::stream(engine)]() mutable {
    dnnl::error::wrap_c_api(
        dnnl_primitive_execute(primitive.get(), stream.get(), static_cast<int>(arguments.size()),
                               arguments.data()),
        "could not execute a primitive");
    stream.wait();
  }};
}

/// The workspace has the output's layout, and holds the number of the greatest tap of each window.
void collect_taps(const Problem& problem, const std::vector<Axis>& axes, const Memory& workspace) {
  const bool is_narrow = workspace.get_desc().get_data_type() == Memory::data_type::u8;
  const void* taps = workspace.get_data_handle();
  problem.number_indices([&](std::int64_t element, std::int64_t window) {
    std::int64_t tap = is_narrow ? static_cast<const std::uint8_t*>(taps)[element]
                                 : static_cast<const std::int32_t*>(taps)[element];
    std::int64_t position = 0;
    std::int64_t step = 1;
    for (std::size_t number = axes.size(); number-- > 0;) {
      const Axis& axis = axes[number];
      position += step * ((window % axis.output * axis.stride) - axis.pad_begin +
                          (tap % axis.kernel * axis.dilation));
      window /= axis.output;
      tap /= axis.kernel;
      step *= axis.input;
    }
    return position;
  });
}

Prepared prepare_pooling(const Problem& problem) {
  const Plan& plan = problem.plan();
  if (plan.reduction == Reduction::lp) throw CannotRun("it has no Lp pooling");
  const SlidingWindows windows(plan);
  Shape gaps = windows.dilation;
  for (std::int64_t& gap : gaps) --gap;
  const auto algorithm = plan.reduction == Reduction::maximum ? dnnl::algorithm::pooling_max
                         : counts_padding(plan) ? dnnl::algorithm::pooling_avg_include_padding
                                                : dnnl::algorithm::pooling_avg_exclude_padding;
  // Only training keeps the places of the maxima.
  const auto kind =
      plan.indices ? dnnl::prop_kind::forward_training : dnnl::prop_kind::forward_inference;
  const dnnl::pooling_forward::primitive_desc description(
      cpu_engine(), kind, algorithm, describe(plan, &Axis::input), describe(plan, &Axis::output),
      windows.stride, windows.kernel, gaps, windows.pad_begin, windows.pad_end_with_overhang,
      with_user_scratchpad(), true);
  if (!description) throw CannotRun("it has no such pooling on this processor");
  if (!plan.indices) return prepare_primitive(problem, description, {});
  const Memory workspace(description.workspace_desc(), cpu_engine());
  Prepared prepared = prepare_primitive(problem, description, workspace);
  prepared.collect = [=, &problem] { collect_taps(problem, windows.axes, workspace); };
  return prepared;
}

Prepared prepare_reduction(const Problem& problem) {
  const Plan& plan = problem.plan();
  const auto algorithm = plan.reduction == Reduction::maximum ? dnnl::algorithm::reduction_max
                         : plan.reduction == Reduction::average
                             ? dnnl::algorithm::reduction_mean
                             : dnnl::algorithm::reduction_norm_lp_sum;
  const dnnl::reduction::primitive_desc description(
      cpu_engine(), algorithm, describe(plan, &Axis::input), describe(plan, &Axis::output),
      static_cast<float>(plan.p), 0, with_user_scratchpad(), true);
  if (!description) throw CannotRun("it has no such reduction on this processor");
  return prepare_primitive(problem, description, {});
}

std::vector<Form> onednn_forms(const Problem& problem, int threads) {
  if (problem.plan().axes.size() > 3) throw CannotRun("it pools at most three axes");
  const auto form = [&](const char* name, Prepared (*prepare)(const Problem&)) {
    return Form{name, [=, &problem] {
                  omp_set_num_threads(threads);
                  return prepare(problem);
                }};
  };
  std::vector forms{
      form(problem.plan().indices ? "pooling, with offsets in windows for indices" : "pooling",
           prepare_pooling)};
  if (is_global(problem.plan()) && !problem.plan().indices)
    forms.push_back(form("reduction", prepare_reduction));
  return forms;
}

}  // namespace

Contestant onednn_contestant() {
  const dnnl::version_t& loaded = *dnnl::version();
  return {"onednn", Role::peer, fmt::format("{}.{}.{}", loaded.major, loaded.minor, loaded.patch),
          onednn_forms};
}

}  // namespace poolcheck::bench
