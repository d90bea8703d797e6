#include "server/grpc/load_session.hpp"

#include "server/api/fields.hpp"
#include "server/grpc/handlers.hpp"
#include "server/grpc/routing.hpp"

namespace skulk::service {

std::optional<QueueName> LoadSession::route(const Message& request) {
  std::ignore =
      queue_of(whole_ ? *whole_ : static_cast<const v1::LoadEnvironmentRequest&>(request));
  return std::nullopt;
}

Session::Next LoadSession::answer(const Message& request, Message* /*reply*/) {
  const auto& part = static_cast<const v1::LoadEnvironmentRequest&>(request);
  reservation_ = {};
  reservation_ =
      registry_.quota().admit_save((whole_ ? whole_->data().size() : 0) + part.data().size());
  if (whole_) {
    whole_->mutable_data()->append(part.data());
  } else {
    whole_ = part;
  }
  if (whole_->data().size() > whole_->size()) throw wrong_size();
  return Next::kRead;
}

std::optional<QueueName> LoadSession::route_end() {
  require(whole_.has_value(), "environment_id");
  if (whole_->data().size() != whole_->size()) throw wrong_size();
  return queue_of(*whole_);
}

bool LoadSession::end(Message* reply) {
  auto* response = static_cast<v1::LoadEnvironmentResponse*>(reply);
  introduce(*registry_.load_saved(*whole_, call_.cancelled()), response->mutable_summary(),
            response->mutable_moved_eyes());
  return true;
}

QueueName LoadSession::queue_of(const v1::LoadEnvironmentRequest& first) const {
  require(!first.environment_id().empty(), "environment_id");
  const QueueName queue =
      queue_for(call_, registry_, first.environment_id(), Access::kWrite, Work::kChange);
  validate_environment_id(first.environment_id(), "environment_id");
  check_count(first.size(), limits::kSavedWorldBytes, "size", "bytes");
  return queue;
}

InvalidInput LoadSession::wrong_size() const {
  return {"size",
          fmt::format("is {}, but the parts have {} bytes", whole_->size(), whole_->data().size())};
}

}  // namespace skulk::service
