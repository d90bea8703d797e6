#include "server/grpc/load_session.hpp"

#include "server/api/fields.hpp"
#include "server/grpc/handlers.hpp"
#include "server/grpc/routing.hpp"

namespace skulk::service {

std::optional<QueueName> LoadSession::route(const Message& request) {
  const auto& part = static_cast<const v1::LoadEnvironmentRequest&>(request);
  const v1::LoadEnvironmentRequest& first = whole_ ? *whole_ : part;
  require(!first.environment_id().empty(), "environment_id");
  const QueueName queue =
      queue_for(call_, registry_, first.environment_id(), Access::kWrite, Work::kChange);
  check_count(first.size(), limits::kSavedWorldBytes, "size", "bytes");
  if ((whole_ ? whole_->data().size() : 0) + part.data().size() < first.size()) return std::nullopt;
  return queue;
}

Session::Next LoadSession::answer(const Message& request, Message* reply) {
  const auto& part = static_cast<const v1::LoadEnvironmentRequest&>(request);
  if (whole_) {
    reservation_ = {};
    reservation_ = registry_.quota().admit_save(whole_->data().size() + part.data().size());
    whole_->mutable_data()->append(part.data());
  } else {
    whole_ = part;
  }
  if (whole_->data().size() < whole_->size()) return Next::kRead;
  if (whole_->data().size() > whole_->size()) throw wrong_size();
  auto* response = static_cast<v1::LoadEnvironmentResponse*>(reply);
  introduce(*registry_.load_saved(*whole_, call_.cancelled()), response->mutable_summary(),
            response->mutable_moved_eyes());
  return Next::kReplyAndFinish;
}

bool LoadSession::end(Message* /*reply*/) {
  require(whole_.has_value(), "environment_id");
  throw wrong_size();
}

InvalidInput LoadSession::wrong_size() const {
  return {"size",
          fmt::format("is {}, but the parts have {} bytes", whole_->size(), whole_->data().size())};
}

}  // namespace skulk::service
