#include "poolcheck/formats/models/model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <string_view>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/files.hpp"
#include "poolcheck/formats/limits.hpp"
#include "poolcheck/formats/models/readers.hpp"

namespace poolcheck {
namespace {

struct OtherKind {
  std::size_t offset;
  std::string_view mark;
  std::string_view what;
};

/// What people are likely to have in place of a model that can be scanned.
constexpr std::array<OtherKind, 10> kOtherKinds{{
    {0, "version https://git-lfs", "a Git LFS pointer; fetch the model with `git lfs pull`"},
    {0, "PK\x03\x04", "a zip archive, as PyTorch and Keras save; export it to ONNX"},
    {0, "\x1f\x8b", "compressed with gzip; unpack it"},
    {0, "\x89HDF", "an HDF5 file; export it to ONNX"},
    {0, "\x93NUMPY", "a NumPy array"},
    {0, "GGUF", "a GGUF file"},
    {4, "TFL3", "a TensorFlow Lite model; convert it to ONNX"},
    {4, "ORTM", "in ONNX Runtime's own format; scan the .onnx that it was made from"},
    {8, "{\"", "a safetensors file, which holds weights and no graph"},
    {0, "{", "JSON; `poolcheck replay` takes case files"},
}};

constexpr std::string_view kNeither = "not an ONNX model or OpenVINO IR";

bool looks_like_xml(std::string_view start) {
  if (start.starts_with("\xff\xfe<") || start.starts_with({"\xfe\xff\0<", 4})) return true;
  if (start.starts_with("\xef\xbb\xbf")) start.remove_prefix(3);
  const std::size_t first = start.find_first_not_of(" \t\r\n");
  return first != std::string_view::npos && start[first] == '<';
}

/// Why a file that does not start as ONNX usually does is of no use.
std::string other_kind(std::string_view start, const std::filesystem::path& path) {
  for (const OtherKind& kind : kOtherKinds) {
    if (start.size() > kind.offset && start.substr(kind.offset).starts_with(kind.mark))
      return fmt::format("{}: it is {}", kNeither, kind.what);
  }
  if (path.extension() == ".bin")
    return fmt::format("{}; if it holds the weights of IR, name the .xml", kNeither);
  return std::string(kNeither);
}

ModelPools read_either(std::istream& file, const ModelRequest& request) {
  std::string start(256, '\0');
  file.read(start.data(), std::ssize(start));
  start.resize(static_cast<std::size_t>(file.gcount()));
  if (start.empty()) throw InputError("the file is empty");
  file.clear();
  const std::int64_t bytes = file.seekg(0, std::ios::end).tellg();
  file.seekg(0);
  if (looks_like_xml(start)) {
    if (bytes > kMostModelBytes)
      throw InputError("the XML is past " + byte_limit_text(kMostModelBytes));
    return models::read_ir(file, request);
  }
  // Protobuf writes fields in order, and the first of a model is its ir_version.
  if (!start.starts_with('\x08')) throw InputError(other_kind(start, request.path));
  return models::read_onnx(file, bytes, request);
}

}  // namespace

ModelPools read_model(const ModelRequest& request) {
  std::ifstream file = open_regular_file(request.path);
  return at_place(printable(request.path.string()), [&] { return read_either(file, request); });
}

namespace models {

std::string within(const std::string& outer, const std::string& inner) {
  return outer.empty() ? inner : outer + "/" + inner;
}

std::optional<Shape> whole_numbers(const std::optional<std::vector<Number>>& numbers) {
  if (!numbers) return std::nullopt;
  Shape whole;
  for (const Number number : *numbers) {
    if (std::trunc(number) != number || std::abs(number) > INT32_MAX) return std::nullopt;
    whole.push_back(static_cast<std::int64_t>(number));
  }
  return whole;
}

void OtherPools::consider(const std::string& op) {
  if (op.find("Pool") != std::string::npos) add(op);
}

void OtherPools::add_note(std::vector<std::string>& notes) const {
  std::vector<std::string> kinds;
  kinds.reserve(counts_.size());
  for (const auto& [op, count] : counts_) kinds.push_back(fmt::format("{} {}", count, op));
  if (kinds.empty()) return;
  notes.push_back(
      fmt::format("Passed over, as poolcheck has no rules for them: {}.", fmt::join(kinds, ", ")));
}

}  // namespace models
}  // namespace poolcheck
