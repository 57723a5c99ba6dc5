#pragma once

#include "client/store/tables/table.h"

namespace sotto::store {

/// A message that waits for a change of its group that has not come yet, or for a version that knows its
/// kind.
struct ParkedMessage {
    PeerDevice from;
    QByteArray json;
    /// When it came. Only reading sets it.
    Day day = 0;
};

/// For each group, by its conversation: its signed changes, and a view of what they come to.
class GroupStore : public Table {
public:
    using Table::Table;

    std::optional<SecretBytes> view(qint64 conversation);
    void saveView(qint64 conversation, ByteView view);

    bool hasChange(qint64 conversation, ByteView id);
    /// One that is here already is replaced, and keeps its place.
    void addChange(qint64 conversation, ByteView id, ByteView change);
    /// In the order in which they were added.
    std::vector<SecretBytes> changes(qint64 conversation);

    qint64 parkedCount(PeerId peer);
    qint64 parkedCount(PeerId peer, ByteView group);
    bool hasParked(ByteView group, PeerId peer);
    void park(ByteView group, const ParkedMessage& message, Day today);
    /// Removes and returns them, oldest first.
    std::vector<ParkedMessage> unpark(ByteView group);
    std::vector<ParkedMessage> unpark(ByteView group, PeerId peer);
    std::vector<ParkedMessage> allParked();

private:
    std::vector<ParkedMessage> readParked(sql::Rows rows);
};

} // namespace sotto::store
