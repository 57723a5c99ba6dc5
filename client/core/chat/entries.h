#pragma once

#include "client/core/context.h"
#include "client/core/types.h"

namespace sotto::core {

/// A stored row as it reads now, with its edits, reactions and quote. For use inside a transaction.
Entry toEntry(const Context& context, const store::StoredMessage& stored, const QString& conversation);

DeliveryState toDeliveryState(store::Progress progress);

} // namespace sotto::core
