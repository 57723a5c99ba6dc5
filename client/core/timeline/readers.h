#pragma once

#include "client/core/model/context.h"
#include "client/core/model/types.h"

#include <QMap>

namespace sotto::core {

/// Who has one of the user's messages in a group, and who has read it, as far as their receipts tell. It is
/// one record, so that showing the message costs the same in a group of any size.
struct Readers {
    using Tx = store::Transaction<store::AmendmentStore>;

    /// How many it was written to. Zero until the first receipt.
    int audience = 0;
    /// By user name: whether they have read it.
    QMap<QString, bool> names;

    static Readers decode(const store::StoredAmendment& record);
    static Readers of(Tx tx, const store::StoredMessage& row);
    store::StoredAmendment encodeFor(const store::StoredMessage& row) const;

    /// Returns whether `other` held anything new.
    bool merge(const Readers& other);
    Reach reach() const;
    /// How far it has come with all of them.
    store::Progress progress() const;
};

} // namespace sotto::core
