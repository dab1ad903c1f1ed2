#include "poolcheck/targets/wire.hpp"

#include <algorithm>
#include <cstring>
#include <exception>
#include <tuple>
#include <type_traits>
#include <utility>

namespace poolcheck {
namespace {

/// The members of each structure that travel, for both directions.
template <class Value>
auto members(Value& value) {
  using Plain = std::remove_const_t<Value>;
  if constexpr (std::is_same_v<Plain, Case>) {
    return std::tie(value.opset.family, value.opset.version, value.op, value.attributes,
                    value.indices, value.input);
  } else if constexpr (std::is_same_v<Plain, Attribute>) {
    return std::tie(value.items, value.is_list);
  } else if constexpr (std::is_same_v<Plain, Outputs>) {
    return std::tie(value.output, value.indices, value.index_type_stated);
  } else if constexpr (std::is_same_v<Plain, Reply>) {
    return std::tie(value.paths, value.answer);
  } else if constexpr (std::is_same_v<Plain, Breakdown>) {
    return std::tie(value.kind, value.what, value.cause);
  } else if constexpr (std::is_same_v<Plain, std::monostate>) {
    return std::tuple();
  } else {
    return std::tie(value.why);
  }
}

/// A count below this takes one byte. Any other takes this byte and then eight.
constexpr std::uint8_t kLongCount = 255;

class Writer {
 public:
  explicit Writer(std::size_t likely_size) : bytes_(likely_size, '\0') {}

  std::string take() {
    bytes_.resize(used_);
    return std::move(bytes_);
  }

  void put_count(std::size_t count) {
    put(static_cast<std::uint8_t>(std::min<std::size_t>(count, kLongCount)));
    if (count >= kLongCount) put(count);
  }

  template <class Value>
  void put(const Value& value) {
    if constexpr (std::is_scalar_v<Value>) {
      append(&value, sizeof value);
    } else {
      std::apply([&](const auto&... member) { (put(member), ...); }, members(value));
    }
  }

  void put(const std::string& text) {
    put_count(text.size());
    append(text.data(), text.size());
  }

  void put(const Tensor& tensor) {
    put(tensor.type());
    put(tensor.shape());
    append(tensor.bytes().data(), tensor.bytes().size());
  }

  void put(const Attributes& attributes) {
    put_count(attributes.size());
    for (const auto& [name, attribute] : attributes) {
      put(name);
      put(attribute);
    }
  }

  template <class Item>
  void put(const std::vector<Item>& items) {
    put_count(items.size());
    for (const Item& item : items) put(item);
  }

  template <class Value>
  void put(const std::optional<Value>& value) {
    put(value.has_value());
    if (value) put(*value);
  }

  template <class... Choices>
  void put(const std::variant<Choices...>& value) {
    put(static_cast<std::uint8_t>(value.index()));
    std::visit([&](const auto& choice) { put(choice); }, value);
  }

 private:
  /// std::string::append is a call into the library, and most pieces are a few bytes.
  void append(const void* data, std::size_t size) {
    if (size > bytes_.size() - used_) [[unlikely]]
      bytes_.resize(used_ + size + (used_ / 2));
    if (size > 0) std::memcpy(bytes_.data() + used_, data, size);
    used_ += size;
  }

  std::string bytes_;
  std::size_t used_ = 0;
};

class Garbled : public std::exception {};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}
  bool is_at_end() const { return rest_.empty(); }

  /// Every item takes a byte at least, so a false count cannot cause a large allocation.
  std::size_t count() {
    std::size_t items = next<std::uint8_t>();
    if (items == kLongCount) get(items);
    if (items > rest_.size()) throw Garbled();
    return items;
  }

  template <class Value>
  void get(Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
      std::memcpy(&value, &take(sizeof value).front(), sizeof value);
    } else {
      std::apply([&](auto&... member) { (get(member), ...); }, members(value));
    }
  }

  void get(bool& flag) { flag = take(sizeof flag).front() != 0; }
  void get(ElementType& type) { type = enumerator(kElementTypes.back()); }
  void get(Breakdown::Kind& kind) { kind = enumerator(Breakdown::Kind::protocol); }
  void get(std::string& text) { text = take(count()); }

  void get(Tensor& tensor) {
    const auto type = next<ElementType>();
    auto shape = next<Shape>();
    const auto elements = element_count(shape);
    if (!elements || std::cmp_greater(*elements, rest_.size())) throw Garbled();
    const std::string_view data = take(*elements * traits(type).bytes);
    tensor = Tensor(type, std::move(shape));
    data.copy(reinterpret_cast<char*>(tensor.bytes().data()), data.size());
  }

  void get(Attributes& attributes) {
    // They come in order, so none has to be searched for.
    for (std::size_t left = count(); left > 0; --left)
      get(attributes.emplace_hint(attributes.end(), take(count()), Attribute())->second);
  }

  void get(std::vector<std::string>& texts) {
    std::size_t left = count();
    texts.reserve(std::min(left, kMostReserved));
    for (; left > 0; --left) texts.emplace_back(take(count()));
  }

  template <class Item>
  void get(std::vector<Item>& items) {
    std::size_t left = count();
    items.reserve(std::min(left, kMostReserved));
    for (; left > 0; --left) get(items.emplace_back());
  }

  template <class Value>
  void get(std::optional<Value>& value) {
    if (next<bool>()) get(value.emplace());
  }

  template <class... Choices>
  void get(std::variant<Choices...>& value) {
    int skipped = next<std::uint8_t>();
    if (!((skipped-- == 0 && (get(value.template emplace<Choices>()), true)) || ...))
      throw Garbled();
  }

 private:
  /// Enough for a shape or a list of paths, and little if the count is false.
  static constexpr std::size_t kMostReserved = 64;

  template <class Value>
  Value next() {
    Value value{};
    get(value);
    return value;
  }

  template <class Enum>
  Enum enumerator(Enum last) {
    const auto number = next<std::underlying_type_t<Enum>>();
    if (number < 0 || number > static_cast<decltype(number)>(last)) throw Garbled();
    return static_cast<Enum>(number);
  }

  std::string_view take(std::size_t size) {
    if (size > rest_.size()) throw Garbled();
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
};

template <class Value>
std::optional<Value> decode(std::string_view bytes) {
  Reader reader(bytes);
  Value value;
  try {
    reader.get(value);
  } catch (const Garbled&) {
    return std::nullopt;
  }
  if (!reader.is_at_end()) return std::nullopt;
  return value;
}

}  // namespace

std::string encode_cases(std::span<const Case* const> cases) {
  constexpr std::size_t kUsualDescription = 320;
  std::size_t likely_size = 0;
  for (const Case* question : cases)
    likely_size += kUsualDescription + question->input.bytes().size();
  Writer writer(likely_size);
  writer.put_count(cases.size());
  for (const Case* question : cases) writer.put(*question);
  return writer.take();
}

std::string encode_outcome(const Outcome& outcome) {
  // Most answers then need one allocation, of a size that malloc keeps at hand.
  Writer writer(1000);
  writer.put(outcome);
  return writer.take();
}

std::optional<std::vector<Case>> decode_cases(std::string_view bytes) {
  return decode<std::vector<Case>>(bytes);
}

bool for_each_encoded_case(std::string_view bytes,
                           const std::function<bool(const Case&, bool is_last)>& take) {
  Reader reader(bytes);
  try {
    for (std::size_t left = reader.count(); left > 0; --left) {
      Case question;
      reader.get(question);
      if (!take(question, left == 1)) return true;
    }
  } catch (const Garbled&) {
    return false;
  }
  return reader.is_at_end();
}

std::optional<Outcome> decode_outcome(std::string_view bytes) {
  auto outcome = decode<Outcome>(bytes);
  const auto* replies = outcome ? std::get_if<std::vector<Reply>>(&*outcome) : nullptr;
  if (replies != nullptr && replies->empty()) outcome.reset();
  return outcome;
}

}  // namespace poolcheck
