#include "poolcheck/targets/wire.hpp"

#include <algorithm>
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

class Writer {
 public:
  /// Most answers then need one allocation.
  Writer() { bytes_.reserve(1000); }

  std::string take() { return std::move(bytes_); }

  template <class Value>
  void put(const Value& value) {
    if constexpr (std::is_scalar_v<Value>) {
      append(&value, sizeof value);
    } else {
      std::apply([&](const auto&... member) { (put(member), ...); }, members(value));
    }
  }

  void put(const std::string& text) {
    put(text.size());
    bytes_ += text;
  }

  void put(const Tensor& tensor) {
    put(tensor.type());
    put(tensor.shape());
    append(tensor.bytes().data(), tensor.bytes().size());
  }

  void put(const Attributes& attributes) {
    put(attributes.size());
    for (const auto& [name, attribute] : attributes) {
      put(name);
      put(attribute);
    }
  }

  template <class Item>
  void put(const std::vector<Item>& items) {
    put(items.size());
    for (const Item& item : items) put(item);
  }

  template <class Value>
  void put(const std::optional<Value>& value) {
    put(value.has_value());
    if (value) put(*value);
  }

  template <class... Choices>
  void put(const std::variant<Choices...>& value) {
    put(value.index());
    std::visit([&](const auto& choice) { put(choice); }, value);
  }

 private:
  void append(const void* data, std::size_t size) {
    bytes_.append(static_cast<const char*>(data), size);
  }

  std::string bytes_;
};

class Garbled : public std::exception {};

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}
  bool is_at_end() const { return rest_.empty(); }

  template <class Value>
  void get(Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
      take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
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
    for (std::size_t left = count(); left > 0; --left) get(attributes[next<std::string>()]);
  }

  template <class Item>
  void get(std::vector<Item>& items) {
    // Enough for a shape or a list of paths, and little if the count is false.
    constexpr std::size_t kMostReserved = 64;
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
    auto skipped = next<std::size_t>();
    if (!((skipped-- == 0 && (get(value.template emplace<Choices>()), true)) || ...))
      throw Garbled();
  }

 private:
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

  /// Every item takes a byte at least, so a false count cannot cause a large allocation.
  std::size_t count() {
    const auto items = next<std::size_t>();
    if (items > rest_.size()) throw Garbled();
    return items;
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
  Writer writer;
  writer.put(cases.size());
  for (const Case* question : cases) writer.put(*question);
  return writer.take();
}

std::string encode_outcome(const Outcome& outcome) {
  Writer writer;
  writer.put(outcome);
  return writer.take();
}

std::optional<std::vector<Case>> decode_cases(std::string_view bytes) {
  return decode<std::vector<Case>>(bytes);
}

std::optional<Outcome> decode_outcome(std::string_view bytes) {
  auto outcome = decode<Outcome>(bytes);
  const auto* replies = outcome ? std::get_if<std::vector<Reply>>(&*outcome) : nullptr;
  if (replies != nullptr && replies->empty()) outcome.reset();
  return outcome;
}

}  // namespace poolcheck
