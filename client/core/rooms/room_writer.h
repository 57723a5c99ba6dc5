#pragma once

#include "client/core/outbound/room_drafts.h"
#include "client/core/timeline/timeline.h"

namespace sotto::core {

/// Entries for one request.
struct RoomSubmission {
    protocol::RoomPage page;
    /// They are other entries that the server has lost, with these tags.
    std::vector<store::Tag> returned;

    const RoomEntry& first() const { return page.entries.front(); }
};

/// Whether the user may do that in a room, as it is now.
Result<> checkDraft(const Context& context, Room& room, const RoomDraft& draft);

/// Decides what this device appends to a room next, and seals and signs it.
class RoomWriter {
public:
    using Tx =
        store::Transaction<store::ConversationStore, store::MessageStore, store::PeerStore, store::RoomStore>;
    /// A draft has been dropped.
    using Refusal = std::function<void(const RoomId&, const Error&)>;

    RoomWriter(const Context& context, RoomLogs& logs, Timeline& timeline)
        : m_context(context), m_logs(logs), m_timeline(timeline) {}

    void onRefusal(Refusal hook) { m_refused = std::move(hook); }

    /// What the room needs of any member.
    struct Duties {
        /// Members whom the server has removed.
        QSet<protocol::AccountId> gone;
        /// The server has refused one on this connection.
        bool areSuspended = false;
    };

    /// It may be for the team's key room, where that has to come first. Fails with CatchingUp if drafts must
    /// wait.
    Result<std::optional<RoomSubmission>> next(Tx tx, Room& room, const Duties& duties);
    /// Its next draft needs a key that has been made and has not come. next() would make another.
    bool lacksKeyForDraft(Tx tx, Room& room);
    /// Entries that the server has lost, in their order. Its page may be empty.
    std::optional<RoomSubmission> nextLost(Tx tx, Room& room);
    /// A change that the server holds damaged. Its page may be empty.
    static RoomSubmission repeat(Tx tx, const Room& room, const protocol::EntryId& change);
    /// Returns false if there is no such draft.
    bool drop(Tx tx, const Room& room, const e2ee::MessageId& message, const Error& cause);

private:
    class Batch;

    std::optional<RoomSubmission> duty(Tx tx, Room& room, const Duties& duties);
    std::optional<RoomSubmission> write(Tx tx, Room& room, const store::RoomRecords& drafts);
    RoomSubmission writeChange(Tx tx, Room& room, const RoomDraft& draft);
    std::optional<RoomSubmission> writeContent(Tx tx, Room& room, const store::RoomRecords& drafts);
    std::optional<RoomEntry> sealed(Tx tx, Room& room, const store::RoomRecord& record, Batch& batch);

    /// What has to be appended before anything is sealed for that room, if anything.
    std::optional<RoomSubmission> freshenKey(Tx tx, Room& room, const RoomDraft* forced);
    /// Brings a new key in with `change`.
    void makeKey(Tx tx, Room& room, RoomEntry& change);
    std::optional<RoomSubmission> freshenTeamKey(Tx tx, Room& team, const RoomDraft* forced);
    std::optional<RoomSubmission> wrapForInvites(Batch& batch, const e2ee::RoomLog::Invites& lacking,
                                                 const crypto::Digest& key, const SecretBytes& keys);
    std::optional<RoomSubmission> nextInKeyRoom(Tx tx, Room& team, const Duties& duties);
    const crypto::RsaPrivateKey& signer();

    const Context& m_context;
    RoomLogs& m_logs;
    Timeline& m_timeline;
    Refusal m_refused;
    std::unique_ptr<crypto::RsaPrivateKey> m_signer;
    protocol::DeviceAddress m_signerAddress;
};

} // namespace sotto::core
