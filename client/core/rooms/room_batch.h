#pragma once

#include "client/core/rooms/room_writer.h"

namespace sotto::core {

/// Chains entries, and signs every change and the end of each run of others.
class RoomWriter::Batch {
public:
    Batch(Tx tx, RoomWriter& writer, Room& room)
        : m_writer(writer), m_room(room), m_previous(room.cursor.lastOwn),
          m_lamport(tx.conversations().lamportOf(room.conversation())) {
        m_submission.page.signers.push_back({writer.m_context.self(tx).devices.encoded});
        m_signer = writer.m_context.crypto.sha256({m_submission.page.signers.front().deviceList});
    }

    RoomEntry begin(RoomEntry::Kind kind, e2ee::MessageId message = {}) {
        const Context& context = m_writer.m_context;
        if (message == e2ee::MessageId())
            message = context.crypto.randomId<e2ee::MessageId>();
        RoomEntry entry{.kind = kind,
                        .room = m_room.view.id,
                        .author = context.account.address,
                        .signer = m_signer,
                        .message = message,
                        .lamport = ++m_lamport,
                        .time = context.clock.now(),
                        .seen = {Reader(m_room.cursor.mark).fixed<protocol::EntryId>(), m_room.cursor.place}};
        if (entry.isChange() && !m_room.log->isKeyRoom())
            entry.parents = m_room.log->state().heads;
        return entry;
    }

    const RoomEntry& add(RoomEntry entry) {
        if (m_unsigned >= protocol::MaxRoomBatch ||
            m_unsignedSize + entry.body.size() > protocol::MaxRoomBodySize)
            sign();
        entry.previous = m_previous;
        entry.finish(m_writer.m_context.crypto);
        m_previous = {entry.id, 0};
        m_size += entry.size();
        m_unsignedSize += entry.size();
        ++m_unsigned;
        if (m_submission.page.entries.emplace_back(std::move(entry)).isChange())
            sign();
        return m_submission.page.entries.back();
    }

    /// In the request, which is one frame.
    bool hasRoomFor(qsizetype bytes) const { return m_size + bytes <= LargestSubmission; }

    std::optional<RoomSubmission> finish() {
        sign();
        return m_submission.page.entries.empty() ? std::nullopt : std::optional(std::move(m_submission));
    }

private:
    static constexpr qsizetype LargestSubmission = qsizetype{640} * 1024;

    void sign() {
        m_unsignedSize = 0;
        if (std::exchange(m_unsigned, 0) > 0)
            m_submission.page.entries.back().sign(m_writer.signer());
    }

    RoomWriter& m_writer;
    Room& m_room;
    RoomSubmission m_submission;
    crypto::Digest m_signer;
    RoomEntry::Named m_previous;
    qint64 m_lamport;
    qsizetype m_size = 0;
    qsizetype m_unsigned = 0;
    qsizetype m_unsignedSize = 0;
};

} // namespace sotto::core
