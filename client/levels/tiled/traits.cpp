#include "client/levels/tiled/traits.hpp"

#include <absl/strings/numbers.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "client/levels/text.hpp"
#include "client/levels/tiled/limits.hpp"
#include "client/levels/tiled/place.hpp"

namespace skulk::tiled {
namespace {

constexpr std::array<std::string_view, 13> kRoleNames{
    "wall", "low",   "overhead", "glass", "screen", "zone", "door",
    "link", "guard", "patrol",   "start", "goal",   "none"};

std::optional<Role> role_named(std::string_view name) {
  const auto* found = std::ranges::find(kRoleNames, plain_name(name));
  if (found == kRoleNames.end()) return std::nullopt;
  return static_cast<Role>(found - kRoleNames.begin());
}

}  // namespace

std::string_view name_of(Role role) { return kRoleNames[static_cast<int>(role)]; }

std::string plain_name(std::string_view name) {
  std::string plain = lower_case(name);
  std::erase_if(plain, [](char letter) { return letter == ' ' || letter == '_' || letter == '-'; });
  return plain;
}

double to_number(std::string_view text) {
  double number = 0;
  if (absl::SimpleAtod(std::string(text), &number) && std::abs(number) <= kMaxNumber) return number;
  throw BadInput(
      fmt::format("must be a number from -{0:g} to {0:g}, is {1}", kMaxNumber, excerpt(text)));
}

bool to_flag(std::string_view text) {
  bool flag = false;
  if (absl::SimpleAtob(std::string(text), &flag)) return flag;
  throw BadInput("must be true or false, is " + excerpt(text));
}

void Traits::set_class(std::string_view name) {
  if (!name.empty()) class_name_ = name;
}

void Traits::set(std::string_view name, Value value) {
  value.name = name;
  values_[plain_name(name)] = std::move(value);
}

const std::string& Traits::class_name() const {
  for (const Traits* base : bases_) {
    if (!class_name_.empty()) break;
    if (const std::string& name = base->class_name(); !name.empty()) return name;
  }
  return class_name_;
}

const Traits::Value* Traits::find(const std::string& key) const {
  if (const auto own = values_.find(key); own != values_.end()) return &own->second;
  for (const Traits* base : bases_) {
    if (const Value* value = base->find(key)) return value;
  }
  return nullptr;
}

const Traits::Value* Traits::value(std::string_view name) const {
  const Value* found = find(plain_name(name));
  return found != nullptr && !found->items.empty() ? found : nullptr;
}

void Traits::visit_values(const Traits* left_out,
                          const std::function<void(const Value&)>& visit) const {
  for (const auto& entry : values_) visit(entry.second);
  for (const Traits* base : bases_) {
    if (base != left_out) base->visit_values(left_out, visit);
  }
}

std::optional<std::string_view> Traits::text(std::string_view name) const {
  const Value* found = value(name);
  if (found == nullptr) return std::nullopt;
  if (found->items.size() == 1) return found->items.front();
  throw BadInput(
      fmt::format("{}: takes one value, and has a list of {}", name, found->items.size()));
}

double Traits::number(std::string_view name, double unset) const {
  const auto value = text(name);
  return value ? within(std::string(name), [&] { return to_number(*value); }) : unset;
}

bool Traits::flag(std::string_view name, bool unset) const {
  const auto value = text(name);
  return value ? within(std::string(name), [&] { return to_flag(*value); }) : unset;
}

std::optional<Role> Traits::role() const {
  if (const auto own = values_.find("skulk"); own != values_.end() && !own->second.items.empty()) {
    const std::string_view given = *text("skulk");
    if (const auto role = role_named(given)) return role;
    throw BadInput(
        fmt::format("skulk: {} is not one of {}", excerpt(given), fmt::join(kRoleNames, ", ")));
  }
  std::optional<Role> role = role_named(class_name_);
  for (const Traits* base : bases_) {
    if (!role) role = base->role();
  }
  return role;
}

}  // namespace skulk::tiled
