#include "poolcheck/targets/plugin/c_kernel.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <system_error>
#include <utility>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/targets/outcome.hpp"
#include "poolcheck/targets/plugin/c_views.hpp"

namespace poolcheck {
namespace {

constexpr const char* kEntrySymbol = "poolcheck_plugin_entry";
constexpr std::size_t kHighestRankStated = 1024;

std::string text_or_empty(const char* text) { return text == nullptr ? "" : text; }

/// The host's side of a poolcheck_call.
class CallFromC {
 public:
  CallFromC(void* context, const void* input, void* output, void* indices, CaseBuffers* buffers)
      : buffers_(buffers),
        call_{.struct_size = sizeof call_,
              .context = context,
              .input = input,
              .output = output,
              .indices = indices,
              .host = this,
              .make_output = make<&CaseBuffers::output>,
              .make_indices = make<&CaseBuffers::indices>,
              .give_reason = give_reason} {}
  CallFromC(const CallFromC&) = delete;
  CallFromC& operator=(const CallFromC&) = delete;

  const poolcheck_call* get() const { return &call_; }

  /// Throws what a C++ code path would have, unless all went well.
  void conclude(poolcheck_status status) const {
    if (!misuse_.empty()) throw BrokenDown(Breakdown::Kind::protocol, misuse_);
    if (status == POOLCHECK_INVALID) throw InvalidCase(reason_);
    if (status == POOLCHECK_UNSUPPORTED) throw UnsupportedCase(reason_);
    if (status != POOLCHECK_OK) {
      throw BrokenDown(Breakdown::Kind::protocol,
                       fmt::format("returned {}, which is no poolcheck_status", status));
    }
  }

 private:
  template <void* (CaseBuffers::*Make)(ElementType, const Shape&)>
  static void* make(const poolcheck_call* call, poolcheck_dtype dtype, std::size_t rank,
                    const std::int64_t* shape) {
    auto& self = *static_cast<CallFromC*>(call->host);
    const auto type = plugin::element_type_of(dtype);
    if (self.buffers_ == nullptr) {
      self.misuse_ = "asked for a buffer, though those of a plan come with the call";
    } else if (!type) {
      self.misuse_ = fmt::format("asked for a buffer of type {}, which is no dtype", dtype);
    } else if (rank > kHighestRankStated || (shape == nullptr && rank > 0)) {
      self.misuse_ = fmt::format("asked for a buffer of rank {} without a usable shape", rank);
    } else {
      return (self.buffers_->*Make)(*type, Shape(shape, shape + rank));
    }
    return nullptr;
  }

  static void give_reason(const poolcheck_call* call, const char* why) {
    if (why != nullptr) static_cast<CallFromC*>(call->host)->reason_ = why;
  }

  CaseBuffers* buffers_;  ///< Null with a plan.
  std::string reason_ = "no reason given";
  std::string misuse_;
  poolcheck_call call_;
};

std::vector<CodePath>& paths_of(poolcheck_plugin* described) {
  return static_cast<Kernel*>(described->host)->paths;
}

// A null function becomes an empty one, which load_kernel refuses by name.

void add_plan_path(poolcheck_plugin* described, const char* name, poolcheck_plan_function run,
                   void* context) {
  const CodePath::OnPlan on_plan = [=](const Plan& plan, const void* in, void* out, void* indices) {
    CallFromC call(context, in, out, indices, nullptr);
    call.conclude(run(plugin::PlanView(plan).get(), call.get()));
  };
  paths_of(described).push_back({text_or_empty(name), run != nullptr ? on_plan : nullptr});
}

void add_case_path(poolcheck_plugin* described, const char* name, poolcheck_case_function run,
                   void* context) {
  const CodePath::OnCaseBuffers on_case = [=](const Case& question, CaseBuffers& buffers) {
    CallFromC call(context, buffers.input(), nullptr, nullptr, &buffers);
    call.conclude(run(plugin::CaseView(question, buffers.layout()).get(), call.get()));
  };
  paths_of(described).push_back({text_or_empty(name), run != nullptr ? on_case : nullptr});
}

}  // namespace

Kernel plugin_kernel(decltype(&poolcheck_plugin_entry) entry) {
  Kernel kernel;
  poolcheck_plugin described{.struct_size = sizeof described,
                             .host = &kernel,
                             .add_plan_path = add_plan_path,
                             .add_case_path = add_case_path};
  const std::uint32_t abi_version = entry(POOLCHECK_ABI_VERSION, &described);
  if (abi_version == 0)
    throw InputError(fmt::format("{} returned 0 instead of its ABI version", kEntrySymbol));
  if (abi_version > POOLCHECK_ABI_VERSION) {
    throw InputError(
        fmt::format("it is built for plug-in ABI version {}, and this poolcheck has version {}; "
                    "update poolcheck, or rebuild with its poolcheck_plugin.h",
                    abi_version, POOLCHECK_ABI_VERSION));
  }
  if (described.error != nullptr) throw InputError(printable(described.error));
  if (described.run_plan != nullptr && described.run_case != nullptr)
    throw InputError("it sets both run_plan and run_case; to have both, add them as named paths");

  std::vector<CodePath> named = std::exchange(kernel.paths, {});
  if (described.run_plan != nullptr) add_plan_path(&described, "", described.run_plan, nullptr);
  if (described.run_case != nullptr) add_case_path(&described, "", described.run_case, nullptr);
  kernel.paths.insert(kernel.paths.end(), named.begin(), named.end());
  if (kernel.paths.empty())
    throw InputError("it sets neither run_plan nor run_case, and adds no code path");
  kernel.version = text_or_empty(described.version);
  kernel.capabilities = text_or_empty(described.capabilities);
  kernel.alignment = described.alignment;
  kernel.readable_past_end = described.readable_past_end;
  return kernel;
}

Kernel plugin_kernel(const std::filesystem::path& file) {
  // Without a slash, dlopen would search the system's folders.
  const std::filesystem::path whole = std::filesystem::absolute(file);
  const std::string shown = printable(whole.string());
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(whole, error);
  if (error) throw InputError(fmt::format("cannot open {}: {}", shown, error.message()));
  if (!std::filesystem::is_regular_file(status)) throw InputError(shown + " is not a file");
  void* library = ::dlopen(whole.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr)
    throw InputError("it does not load as a shared library: " + printable(::dlerror()));
  void* entry = ::dlsym(library, kEntrySymbol);
  if (entry == nullptr) {
    throw InputError(
        fmt::format("{} does not export {}, which POOLCHECK_PLUGIN defines", shown, kEntrySymbol));
  }
  return plugin_kernel(reinterpret_cast<decltype(&poolcheck_plugin_entry)>(entry));
}

}  // namespace poolcheck
