#pragma once

#include <any>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <typeindex>
#include <unordered_map>
#include <variant>
#include <vector>

namespace skulk {

/// Writes values as bytes, or reads them back. A type has one `serialize` for both directions, as a
/// member or as a function beside it. While an archive is writing, `serialize` changes nothing.
///
/// Saves come from clients, and general serialization libraries trust their input. This reader
/// checks every count, number and reference, and throws Unreadable.
class Archive {
 public:
  /// No finite number in an archive is larger, unless it is marked Unbounded.
  static constexpr double kLargest = 1e30;

  /// A writer, which appends to `start`.
  explicit Archive(std::string start = {}) : out_(std::move(start)), size_(out_.size()) {}
  /// A reader. `bytes` must outlive the archive. `serialize` functions rebuild with `services`.
  Archive(std::string_view bytes, std::any services)
      : loading_(true), in_(bytes), services_(std::move(services)) {}

  /// Copies a value within the process. The copy shares the immutable objects of the original.
  template <typename T>
  static void copy(const T& from, T& to) {
    std::vector<std::shared_ptr<const void>> kept;
    Archive writer;
    writer.kept_ = &kept;
    writer(from);
    const std::string bytes = std::move(writer).take();
    Archive reader(bytes, {});
    reader.kept_ = &kept;
    reader(to);
  }

  [[nodiscard]] bool loading() const { return loading_; }
  [[nodiscard]] bool copying() const { return kept_ != nullptr; }
  [[nodiscard]] std::string take() &&;
  [[nodiscard]] bool at_end() const { return in_.empty(); }
  template <typename T>
  [[nodiscard]] T& services() {
    return *std::any_cast<T*>(services_);
  }

  /// Only a writer may be given const values.
  template <typename... Ts>
  void operator()(Ts&&... values) {
    (field(const_cast<std::remove_cvref_t<Ts>&>(values)), ...);
  }

  /// While loading, throws Unreadable unless `holds`. `what` names the value that is wrong.
  void check(bool holds, std::string_view what) const {
    if (loading_ && !holds) fail(what);
  }

  /// The length of a list whose items take at least a byte each.
  [[nodiscard]] std::size_t count(std::size_t size) {
    auto stored = static_cast<std::uint32_t>(size);
    raw(stored);
    check(stored <= in_.size(), "the length of a list");
    return stored;
  }

  /// An enum whose values run from 0 to `last`.
  template <typename Enum>
  void choice(Enum& value, Enum last) {
    auto number = static_cast<std::uint8_t>(value);
    raw(number);
    check(number <= static_cast<std::uint8_t>(last), "an enum");
    if (loading_) value = static_cast<Enum>(number);
  }

  /// Reads or writes the bytes of values that have no padding. The caller validates the values.
  template <typename T>
  void raw(std::span<T> values) {
    static_assert(std::endian::native == std::endian::little);
    const std::size_t size = values.size_bytes();
    if (size == 0) return;
    if (loading_) {
      check(size <= in_.size(), "the length");
      in_.copy(reinterpret_cast<char*>(values.data()), size);
      in_.remove_prefix(size);
    } else {
      if (size_ + size > out_.size()) grow(size);
      std::memcpy(out_.data() + size_, values.data(), size);
      size_ += size;
    }
  }
  template <typename T>
  void raw(T& value) {
    raw(std::span(&value, 1));
  }

  /// An object that several pointers may share, or null. For the first of those pointers, `body()`
  /// writes the object, or reads it and sets the pointer.
  template <typename T, typename Body>
  void shared(std::shared_ptr<T>& pointer, const Body& body) {
    if constexpr (std::is_const_v<T>) {
      if (kept_ != nullptr) return pass_on(pointer);
    }
    std::uint32_t id = 0;
    if (!loading_) {
      const std::size_t known = ids_.size();
      if (pointer) id = ids_.try_emplace(pointer.get(), known + 1).first->second;
      raw(id);
      if (id > known) body();
      return;
    }
    raw(id);
    pointer = nullptr;
    if (id == objects_.size() + 1) {
      objects_.push_back({typeid(T)});
      body();
      objects_[id - 1].pointer = std::const_pointer_cast<std::remove_const_t<T>>(pointer);
    } else if (id != 0) {
      check(id <= objects_.size() && objects_[id - 1].type == typeid(T) && objects_[id - 1].pointer,
            "a reference");
      pointer = std::static_pointer_cast<T>(objects_[id - 1].pointer);
    }
  }
  /// For an object that is plain data.
  template <typename T>
  void shared(std::shared_ptr<T>& pointer) {
    shared(pointer, [&] {
      if (loading_) pointer = std::make_shared<std::remove_const_t<T>>();
      (*this)(*pointer);
    });
  }

 private:
  struct Object {
    std::type_index type;
    std::shared_ptr<void> pointer;
  };

  template <typename T>
  void field(T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      choice(value, true);
    } else if constexpr (std::is_arithmetic_v<T>) {
      raw(value);
      if constexpr (std::is_floating_point_v<T>) check(std::abs(value) <= kLargest, "a number");
    } else if constexpr (requires { value.serialize(*this); }) {
      value.serialize(*this);
    } else {
      serialize(*this, value);
    }
  }

  template <typename T>
  void pass_on(std::shared_ptr<const T>& pointer) {
    if (loading_) {
      pointer = std::static_pointer_cast<const T>((*kept_)[next_kept_++]);
    } else {
      kept_->push_back(pointer);
    }
  }

  void grow(std::size_t more);
  [[noreturn]] static void fail(std::string_view what);

  bool loading_ = false;
  std::string out_;
  std::size_t size_ = 0;  ///< Bytes written to `out_`.
  std::unordered_map<const void*, std::uint32_t> ids_;
  std::string_view in_;
  std::vector<Object> objects_;
  std::any services_;
  std::vector<std::shared_ptr<const void>>* kept_ = nullptr;  ///< Set during a copy.
  std::size_t next_kept_ = 0;
};

/// Marks a number that may be infinite, or as large as its type allows.
template <typename Number>
struct Unbounded {
  explicit Unbounded(Number& number) : value(number) {}
  void serialize(Archive& archive) {
    archive.raw(value);
    archive.check(!std::isnan(value), "a number");
  }
  Number& value;
};

/// A hash of the serialized values.
template <typename... Ts>
[[nodiscard]] std::uint64_t fingerprint(const Ts&... values) {
  Archive archive;
  archive(values...);
  return std::hash<std::string>()(std::move(archive).take());
}

inline void serialize(Archive& archive, std::string& text) {
  const std::size_t size = archive.count(text.size());
  if (archive.loading()) text.resize(size);
  archive.raw(std::span(text));
}

/// Calls `each(item)` for the items of a vector or a deque. A reader makes the items one by one, so
/// that a false count takes no memory.
template <typename List, typename Each>
void serialize_list(Archive& archive, List& list, const Each& each) {
  const std::size_t count = archive.count(list.size());
  if (archive.loading()) list.clear();
  for (std::size_t i = 0; i < count; ++i) each(archive.loading() ? list.emplace_back() : list[i]);
}

/// Calls `each(value)` for the values of a map or a multimap. A reader starts each value as
/// `blank`.
template <typename Map, typename Each>
void serialize_map(Archive& archive, Map& map, const Each& each,
                   const typename Map::mapped_type& blank = {}) {
  const std::size_t count = archive.count(map.size());
  if (archive.loading()) map.clear();
  auto entry = map.begin();
  for (std::size_t i = 0; i < count; ++i, ++entry) {
    typename Map::key_type key{};
    archive(archive.loading() ? key : entry->first);
    if (archive.loading()) entry = map.emplace_hint(map.end(), std::move(key), blank);
    each(entry->second);
  }
}

/// Whether an optional or a pointer is set.
template <typename Nullable>
[[nodiscard]] bool serialize_presence(Archive& archive, const Nullable& nullable) {
  bool present = static_cast<bool>(nullable);
  archive(present);
  return present;
}

template <typename T>
void serialize(Archive& archive, std::vector<T>& list) {
  serialize_list(archive, list, std::ref(archive));
}

template <typename T>
void serialize(Archive& archive, std::deque<T>& list) {
  serialize_list(archive, list, std::ref(archive));
}

template <typename T, std::size_t N>
void serialize(Archive& archive, std::array<T, N>& items) {
  for (T& item : items) archive(item);
}

template <typename Key, typename Value, typename Order>
void serialize(Archive& archive, std::map<Key, Value, Order>& map) {
  serialize_map(archive, map, std::ref(archive));
}

template <typename T>
void serialize(Archive& archive, std::set<T>& set) {
  std::vector<T> items(set.begin(), set.end());
  archive(items);
  if (archive.loading()) set = {items.begin(), items.end()};
}

template <typename T>
void serialize(Archive& archive, std::optional<T>& optional) {
  if (serialize_presence(archive, optional)) {
    archive(archive.loading() ? optional.emplace() : *optional);
  } else if (archive.loading()) {
    optional.reset();
  }
}

template <typename... Ts>
void serialize(Archive& archive, std::variant<Ts...>& variant) {
  using Variant = std::variant<Ts...>;
  std::size_t index = variant.index();
  archive.choice(index, sizeof...(Ts) - 1);
  if (archive.loading()) variant = std::array{Variant(Ts())...}[index];
  std::visit(
      [&]<typename T>(T& value) {
        if constexpr (!std::is_empty_v<T>) archive(value);
      },
      variant);
}

}  // namespace skulk
