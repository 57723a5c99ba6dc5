#pragma once

#include "common/base/clock.h"
#include "common/protocol/device_list.h"

#include <QJsonObject>

#include <map>

namespace sotto::protocol {

using EntryId = ChangeId;
using RoomId = ChangeId;

inline constexpr qsizetype MaxRoomMembers = 10'000;
/// That one entry adds.
inline constexpr qsizetype MaxAddedToRoom = 2000;
inline constexpr qsizetype MaxRoomParents = 64;
/// Holds the longest text even if JSON escapes every byte of it.
inline constexpr qsizetype MaxRoomBodySize = qsizetype{400} * 1024;
/// A page ends with the batch that takes it past this.
inline constexpr qsizetype RoomPageSize = qsizetype{192} * 1024;
/// Entries under one signature, and their size.
inline constexpr qsizetype MaxRoomBatch = 100;
inline constexpr qsizetype MaxRoomBatchSize = MaxRoomBodySize + qsizetype{72} * 1024;
inline constexpr qint64 MaxRoomLamportLeap = qint64{1} << 32;
/// By so much the server may erase a post before its time without that showing as a gap.
inline constexpr std::chrono::seconds ServersClockLead = std::chrono::minutes(5);

/// `nonce` is the `message` of its first entry.
RoomId roomIdOf(const crypto::Provider& crypto, const AccountId& creator, const MessageId& nonce);
/// The log in which a team keeps its keys. Its members are the colleagues, and nobody writes there.
RoomId keyRoomOf(const crypto::Provider& crypto, ByteView team);
bool isRoomId(const ChangeId& id);

enum RoomFlag : std::uint8_t {
    /// Colleagues find it and join by themselves. This one never changes.
    OpenRoom = 1,
    OnlyAdminsPost = 2,
    ArchivedRoom = 4,
    /// New colleagues start in it.
    DefaultRoom = 8,
    OnlyAdminsCallAll = 16,
};

/// One entry of a room's log: a header that the server reads, and a body that it cannot.
struct RoomEntry {
    /// Any other number is a later version's.
    enum class Kind : std::uint8_t {
        Post = 1,
        Edit,
        /// Acts on a post or a call.
        Signal,
        Erase,

        // Changes, which every member reads.
        Create = 16,
        Key,
        Add,
        Join,
        Remove,
        Leave,
        /// Of someone who is no longer on the server.
        Dismiss,
        Promote,
        Demote,
        HandOver,
        Describe,
        Configure,
        // In the team's key room.
        Invite,
        Wrap,
    };

    /// An entry, and where its author found it.
    struct Named {
        EntryId id;
        qint64 place = 0;
    };

    Kind kind = Kind::Post;
    RoomId room;
    DeviceAddress author;
    /// The hash of a device list that holds the author's device.
    crypto::Digest signer;
    /// Stays the same if it has to be sealed again.
    MessageId message;
    /// The post that it edits or erases.
    MessageId target;
    qint64 lamport = 0;
    WallTime time{};
    /// Of its body. In Create and Configure, of the room's later posts.
    std::chrono::seconds lifetime{};
    /// This device's last entry, and the newest that it had read.
    Named previous;
    Named seen;
    /// The id of the key that its body is sealed with. Create and Key bring that key in.
    crypto::Digest key;
    crypto::Digest bodyHash;
    /// Whom it concerns. In Erase, the post's author.
    std::vector<AccountId> people;
    /// Of a change: the latest that its author knew.
    std::vector<EntryId> parents;
    std::uint8_t flags = 0;
    /// Wrapped keys and public ones.
    QByteArray extra;

    // finish() and parse() set these two.
    EntryId id;
    QByteArray header;
    /// Empty once it has been erased.
    QByteArray body;
    /// Only on the last of a batch, which names the others through `previous`.
    QByteArray signature;

    // The server's word.
    qint64 place = 0;
    WallTime storedAt{};

    bool isChange() const { return kind >= Kind::Create; }
    bool bringsKey() const { return kind == Kind::Create || kind == Kind::Key; }
    bool changesMembers() const {
        return kind == Kind::Create || (kind >= Kind::Add && kind <= Kind::HandOver);
    }
    /// One that names nobody concerns its author.
    std::vector<AccountId> subjects() const { return people.empty() ? std::vector{author.account} : people; }
    const AccountId& subject() const { return people.empty() ? author.account : people.front(); }
    qsizetype size() const { return header.size() + body.size() + signature.size(); }
    /// Tells it from whatever stands in its place after the server has gone back.
    QByteArray mark() const { return markOf(id, storedAt); }
    static QByteArray markOf(const EntryId& id, WallTime storedAt);

    /// Comes after all other fields and the body are set.
    void finish(const crypto::Provider& crypto);
    void sign(const crypto::RsaPrivateKey& deviceKey);
    static std::optional<RoomEntry> parse(const crypto::Provider& crypto, ByteView header);
};

using RoomEntries = std::vector<RoomEntry>;

/// Entries on the wire, with the device lists that verify them.
struct RoomPage {
    struct Signer {
        QByteArray deviceList;
        /// By the server's word.
        QString name;
    };

    RoomEntries entries;
    std::vector<Signer> signers;

    /// It needs no more of an entry than its header, body, signature, place and time of storing.
    QJsonObject toJson() const;
    /// An entry whose header cannot be read is left out.
    static std::optional<RoomPage> fromJson(const crypto::Provider& crypto, const QJsonObject& json);
};

/// Verified device lists, by their hashes.
class RoomSigners {
public:
    explicit RoomSigners(const crypto::Provider& crypto) : m_crypto(crypto) {}

    bool has(const crypto::Digest& hash) const { return m_lists.contains(hash); }
    /// Returns its hash, unless it is not authentic.
    std::optional<crypto::Digest> add(const QByteArray& deviceList);
    /// For each, whether its author has signed its header.
    std::vector<bool> authenticate(const RoomEntries& entries);
    /// For use between two pages.
    void forgetIfMany();

private:
    struct Signer {
        AccountId account;
        DeviceList list;
        std::map<DeviceId, std::unique_ptr<crypto::RsaPublicKey>> keys;
    };

    bool isSigned(const RoomEntry& entry);

    const crypto::Provider& m_crypto;
    std::map<crypto::Digest, Signer> m_lists;
};

} // namespace sotto::protocol
