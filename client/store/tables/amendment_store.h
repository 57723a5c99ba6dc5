#pragma once

#include "client/store/tables/table.h"
#include "common/base/clock.h"

namespace sotto::store {

enum class AmendmentKind : std::uint8_t {
    Edit,
    Delete,
    Reaction,
    /// By the user, on another device, before the message came here.
    ReadByUser,
    /// By a recipient, before this device had the user's own copy.
    ReadByRecipient,
    CallOutcome,
    /// The user's message will never reach this person.
    NotReceived,
    /// Who has the user's message in a group.
    Readers,
    /// Its value is empty for one that is taken back.
    Pin,
    /// Its value is the number that has a bit for each option.
    Vote,
    /// The user has deleted it on their own devices.
    Forgotten,
};

/// What one person did to one message, which may have yet to come. Each has one of a kind at most.
struct StoredAmendment {
    qint64 row = 0;
    /// Zero where the message's id alone is the authority.
    qint64 conversation = 0;
    protocol::AccountId targetAuthor;
    QByteArray targetId;
    AmendmentKind kind = AmendmentKind::Edit;
    protocol::AccountId actor;
    QString actorName;
    qint64 revision = 0;
    /// Of the message that brought it.
    QByteArray id;
    QString value;
    /// The text of an edit has markup.
    bool formatted = false;

    QByteArray encode() const;
    static std::optional<StoredAmendment> decode(ByteView record);
};

using StoredAmendments = std::vector<StoredAmendment>;

class AmendmentStore : public Table {
public:
    /// `hiddenUpTo` is as for MessageStore.
    AmendmentStore(sql::Database& database, Vault& vault, WallTime hiddenUpTo = {})
        : Table(database, vault), m_hiddenUpTo(hiddenUpTo) {}

    /// Replaces that person's earlier one of that kind.
    void save(const StoredAmendment& amendment, Day today, bool unreported = false);
    /// In order of arrival.
    StoredAmendments of(const Tag& target, qint64 conversation);
    /// A page.
    StoredAmendments after(qint64 row, int limit);
    void remove(qint64 row);
    void removeAll(const Tag& target);
    /// Those whose message has not come.
    qint64 orphanCount(qint64 conversation);
    void removeOrphansBefore(Day day);

    /// A page.
    StoredAmendments unreported(int limit);
    void markReported(qint64 row);

    /// For a new profile key.
    void renewSlots();

private:
    Tag slotOf(const StoredAmendment& amendment, const Tag& target) const;
    StoredAmendments readAll(sql::Rows rows, qsizetype mostBytes = std::numeric_limits<qsizetype>::max());

    WallTime m_hiddenUpTo;
};

} // namespace sotto::store
