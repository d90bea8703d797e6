#pragma once

#include "server/engine/crowd/spec/changes.hpp"
#include "server/engine/level/validate.hpp"

/// Each function throws InvalidInput or LimitExceeded, with the API's name for the field, relative
/// to the argument.
namespace skulk {

class TreeLibrary;

void validate(const AgentSpec& agent);
void validate(const BodySpec& body);
/// `bounds` are the level's bounds.
void validate(const FieldSpec& field, const Box& bounds);
void validate(const Placement& placement);

/// Validates an agent's AI settings.
void validate_mind(const AgentSpec& agent);
void validate(const TeamSpec& team, const Box& bounds);
/// Does not check subtree references; see `validate_subtrees`.
void validate(const TreeSpec& tree);
/// Checks that all subtrees exist, that no tree contains itself, and that no tree grows too large.
/// A fault in the tree `changed` is named relative to that tree.
void validate_subtrees(const TreeLibrary& library, const std::string& changed);

}  // namespace skulk
