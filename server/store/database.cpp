#include "server/store/database.hpp"

#include "server/engine/core/error.hpp"

namespace skulk::store {

void Database::transact(Transaction kind, const std::function<void()>& work) {
  try {
    begin(kind);
    work();
    run("COMMIT");
  } catch (...) {
    try {
      run("ROLLBACK");
    } catch (const Error&) {
      // The failure has ended the transaction already.
    }
    throw;
  }
}

}  // namespace skulk::store
