#include "poolcheck/formats/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <set>
#include <string_view>

#include "poolcheck/core/input_error.hpp"
#include "poolcheck/core/parse.hpp"
#include "poolcheck/core/spelling.hpp"
#include "poolcheck/formats/files.hpp"
#include "poolcheck/formats/limits.hpp"

namespace poolcheck {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";
/// All that version 1 can hold. Only the fields of a structured type need more.
constexpr std::uint64_t kLongestNpyHeader = 65535;
constexpr std::int64_t kNpyChunkElements = 1 << 13;

std::uint64_t unsigned_from(std::string_view bytes, bool is_big_endian) {
  std::uint64_t value = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const char byte = bytes[is_big_endian ? at : bytes.size() - 1 - at];
    value = value << 8U | static_cast<unsigned char>(byte);
  }
  return value;
}

/// The header is a Python dictionary: {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
class PythonLiteral {
 public:
  explicit PythonLiteral(std::string_view text) : rest_(text) {}

  bool skip(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!skip(token)) refuse(in_quotes(token));
  }

  /// Items with commas between them, and perhaps one after the last.
  template <class ReadItem>
  void list(std::string_view opening, std::string_view closing, const ReadItem& read_item) {
    expect(opening);
    while (!skip(closing)) {
      read_item();
      if (!skip(",")) return expect(closing);
    }
  }

  std::string string() {
    const std::string_view quote = skip("\"") ? "\"" : "'";
    if (quote == "'") expect(quote);
    const std::string text(take(rest_.find(quote)));
    expect(quote);
    return text;
  }

  bool flag() {
    if (skip("True")) return true;
    expect("False");
    return false;
  }

  std::int64_t size() {
    const auto value = parse_whole<std::int64_t>(take(rest_.find_first_not_of("0123456789")));
    if (!value) refuse("a size");
    skip("L");  // Python 2 wrote it.
    return *value;
  }

 private:
  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  [[noreturn]] void refuse(const std::string& wanted) const {
    throw InputError(fmt::format("its header is corrupt: expected {} before {}", wanted,
                                 in_quotes(rest_.substr(0, 20))));
  }

  std::string_view rest_;
};

}  // namespace

NpyFile::NpyFile(const std::filesystem::path& path) : file_(open_regular_file(path)) {
  at_place(printable(path.string()), [&] {
    const std::string text = read_header();
    PythonLiteral header(text);
    std::set<std::string> keys;
    header.list("{", "}", [&] {
      const std::string key = header.string();
      header.expect(":");
      if (!keys.insert(key).second) throw InputError("its header repeats " + in_quotes(key));
      if (key == "descr") {
        if (header.skip("[")) throw InputError("it holds records, not numbers");
        descr_ = header.string();
      } else if (key == "fortran_order") {
        is_column_major_ = header.flag();
      } else if (key == "shape") {
        header.list("(", ")", [&] { shape_.push_back(header.size()); });
      } else {
        throw InputError("its header has the unknown key " + in_quotes(key));
      }
    });
    if (keys.size() != 3) throw InputError("its header lacks descr, fortran_order or shape");
    read_descr();

    const std::int64_t needed = checked_element_count(shape_) * static_cast<std::int64_t>(width_);
    const std::streampos start = file_.tellg();
    const std::int64_t present = file_.seekg(0, std::ios::end).tellg() - start;
    file_.seekg(start);
    if (present != needed) {
      throw InputError(fmt::format("shape {} of {} takes {} bytes, but it holds {}",
                                   to_string(shape_), in_quotes(descr_), needed, present));
    }
  });
}

std::string NpyFile::read_bytes(std::size_t count) {
  std::string bytes(count, '\0');
  if (!file_.read(bytes.data(), std::ssize(bytes))) throw InputError("it is cut short");
  return bytes;
}

std::string NpyFile::read_header() {
  const std::string magic = read_bytes(kNpyMagic.size());
  if (magic.starts_with("PK"))
    throw InputError("it is a zip archive, such as .npz; save the array with numpy.save");
  if (magic != kNpyMagic) throw InputError("it is not a .npy file");
  const std::uint64_t major = unsigned_from(read_bytes(1), false);
  const std::uint64_t minor = unsigned_from(read_bytes(1), false);
  if (major < 1 || major > 3 || minor != 0) {
    throw InputError(
        fmt::format(".npy format {}.{} is unknown; this poolcheck reads 1.0 to 3.0", major, minor));
  }
  const std::uint64_t length = unsigned_from(read_bytes(major == 1 ? 2 : 4), false);
  if (length > kLongestNpyHeader)
    throw InputError(fmt::format("its header is past the limit of {} bytes", kLongestNpyHeader));
  return read_bytes(length);
}

void NpyFile::read_descr() {
  static constexpr std::array<std::string_view, 13> kKnown{"f2", "f4", "f8", "i1", "i2", "i4", "i8",
                                                           "u1", "u2", "u4", "u8", "b1", "V2"};
  std::string_view code = descr_;
  is_big_endian_ = code.starts_with('>');
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  if (std::ranges::count(kKnown, code) == 0) {
    throw InputError(fmt::format("its dtype {} is not a float of up to 64 bits, an integer or bool",
                                 in_quotes(descr_)));
  }
  kind_ = code.front();
  width_ = static_cast<std::size_t>(code.back() - '0');
}

std::optional<ElementType> NpyFile::type() const {
  return find_element_type(fmt::format("{}{}", kind_, 8 * width_));
}

Number NpyFile::decode(const char* element) const {
  static_assert(std::endian::native == std::endian::little, "narrow floats are the low bytes");
  const std::uint64_t bits = unsigned_from({element, width_}, is_big_endian_);
  if (kind_ == 'b') return bits == 0 ? 0 : 1;
  if (kind_ == 'u') return bits;
  if (kind_ == 'i') {
    const std::size_t spare = 64 - (8 * width_);
    return static_cast<std::int64_t>(bits << spare) >> spare;
  }
  const ElementType narrow = is_untyped() ? ElementType::bf16 : ElementType::f16;
  const ElementType wide = width_ == 4 ? ElementType::f32 : ElementType::f64;
  return load_element(width_ == 2 ? narrow : wide, reinterpret_cast<const std::byte*>(&bits));
}

void NpyFile::read(const std::function<void(std::int64_t, Number)>& take) {
  struct Counter {
    std::int64_t size;
    std::int64_t stride;
    std::int64_t value = 0;
  };
  // The axis that changes fastest in the file comes first.
  std::vector<Counter> counters;
  std::int64_t count = 1;
  for (std::size_t axis = shape_.size(); axis-- > 0; count *= shape_[axis])
    counters.push_back({shape_[axis], count});
  if (is_column_major_) std::ranges::reverse(counters);

  std::int64_t position = 0;
  for (; count > 0; count -= kNpyChunkElements) {
    const std::string chunk = read_bytes(std::min(count, kNpyChunkElements) * width_);
    for (std::size_t at = 0; at < chunk.size(); at += width_) {
      take(position, decode(&chunk[at]));
      for (Counter& counter : counters) {
        position += counter.stride;
        if (++counter.value < counter.size) break;
        position -= counter.stride * std::exchange(counter.value, 0);
      }
    }
  }
}

}  // namespace poolcheck
