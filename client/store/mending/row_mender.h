#pragma once

#include "client/store/mending/findings.h"
#include "client/store/tables/delivery_store.h"
#include "client/store/tables/message_store.h"

namespace sotto::store {

/// Deals with the rows that have no spare and do not open, in a file whose pages are sound. For use inside a
/// transaction, after the spared rows have been mended.
class RowMender : public Table {
public:
    RowMender(const Table& profile, Findings& findings) : Table(profile), m_findings(findings) {}

    /// One that cannot be read becomes a placeholder.
    void mendMessages();
    void mendAmendments();
    /// Makes again what can safely be sent again, and marks the messages of the others as failed.
    void mendDeliveries();
    /// Drops them. The protocol makes up for a channel, a prekey or a parked message.
    void mendOtherRows();

    // These columns follow from others, and have no spare.
    void mendNameTags();
    /// The lamport and the activity of each conversation.
    void mendCounters();

private:
    void restoreSetAside();
    void mendMessage(qint64 row);
    void replaceWithPlaceholder(const StoredMessage& message, const QByteArray& sealed);
    void mendDelivery(qint64 id);
    void giveUp(const Delivery& delivery, Stage stage);
    bool sendAgain(const StoredMessage& message, const PeerDevice& to);
    void markFailed(qint64 row);
    void mendOutbox();
    void dropUnreadable(const QString& source, const char* select, const char* remove,
                        Cell (*cellOf)(const sql::Rows&));

    MessageStore messages() const { return {database(), vault()}; }

    Findings& m_findings;
};

} // namespace sotto::store
