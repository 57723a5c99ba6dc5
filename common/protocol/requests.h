#pragma once

// The requests, replies and events of docs/developers/protocol/overview.md. fromJson() checks shape and
// limits, not signatures.

#include "common/protocol/device_list.h"
#include "common/protocol/json.h"

namespace sotto::protocol {

namespace op {
inline constexpr auto Hello = "hello"_L1;
inline constexpr auto Join = "join"_L1;
inline constexpr auto Login = "login"_L1;
inline constexpr auto Listen = "listen"_L1;
inline constexpr auto Users = "users"_L1;
inline constexpr auto Info = "info"_L1;
inline constexpr auto RemovedList = "removed_list"_L1;
inline constexpr auto Watch = "watch"_L1;
inline constexpr auto PublishDevices = "publish_devices"_L1;
inline constexpr auto PublishPrekeys = "publish_prekeys"_L1;
inline constexpr auto FetchPrekeys = "fetch_prekeys"_L1;
inline constexpr auto Sync = "sync"_L1;
inline constexpr auto Step = "step"_L1;
inline constexpr auto Devices = "devices"_L1;
inline constexpr auto Claim = "claim"_L1;
inline constexpr auto Team = "team"_L1;
inline constexpr auto TeamPut = "team_put"_L1;
inline constexpr auto Rooms = "rooms"_L1;
inline constexpr auto RoomRead = "room_read"_L1;
inline constexpr auto RoomAppend = "room_append"_L1;
inline constexpr auto Log = "log"_L1;
inline constexpr auto Authorities = "authorities"_L1;
inline constexpr auto Certificate = "certificate"_L1;
} // namespace op

namespace event {
inline constexpr auto DeviceListChanged = "device_list"_L1;
inline constexpr auto Presence = "presence"_L1;
inline constexpr auto PrekeysLow = "prekeys_low"_L1;
inline constexpr auto TeamChanged = "team"_L1;
inline constexpr auto RoomsChanged = "rooms"_L1;
inline constexpr auto RoomGrew = "room"_L1;
} // namespace event

struct JoinRequest {
    QString name;
    /// Absent when a device that this server's CA certified registers again.
    std::optional<InviteToken> token;
    QByteArray deviceList;
    DeviceId device = 0;
    QByteArray signedPrekey;
    /// Shows that the device itself asks for this name, on this server, with this invite.
    QByteArray proof;
    /// In the place of a token: the joiner's TeamRecord.
    std::optional<QByteArray> teamRecord;
    /// It registers again, and must stay unlisted even if the server has forgotten its team.
    bool guest = false;
    /// The one that the list's last key change names, if the device has it.
    QByteArray sealedIdentity;

    /// `authority` is the hash of the server's CA certificate.
    void prove(const crypto::RsaPrivateKey& deviceKey, const crypto::Digest& authority);
    /// Checks the device list, the signed prekey and the proof.
    Result<DeviceList> verify(const crypto::Provider& crypto, const crypto::Digest& authority) const;

    QJsonObject toJson() const;
    static std::optional<JoinRequest> fromJson(const QJsonObject& json);
};

/// What the server holds of one device's prekeys for one suite.
struct PrekeyStock {
    SuiteId suite = Suite;
    /// The SHA-256 of the whole signed prekey record.
    crypto::Digest signedHash;
    int oneTime = 0;

    QJsonObject toJson() const;
    static std::optional<PrekeyStock> fromJson(const QJsonObject& json);
};

struct LoginReply {
    QString name;
    DeviceAddress address;
    std::uint32_t listNumber = 0;
    Mark mark;
    /// The server's history does not hold the mark that the client sent.
    bool wentBack = false;
    std::vector<PrekeyStock> prekeys;
    /// The highest number that this device has sent with `step`.
    qint64 step = 0;

    QJsonObject toJson() const;
    static std::optional<LoginReply> fromJson(const QJsonObject& json);
};

/// The reply to `info`, and the content of a device_list event.
struct ClientInfo {
    QString name;
    bool online = false;
    QByteArray deviceList;
    /// The last list that held the device which `info` named, if the account has dropped that one.
    QByteArray formerList;
    /// An EntryProof for `name` and `deviceList`.
    QByteArray proof;

    QJsonObject toJson() const;
    QByteArray toReplyFrame(const QString& id) const;
    static std::optional<ClientInfo> fromJson(const QJsonObject& json);
};

struct PublishPrekeysRequest {
    QByteArray signedPrekey;
    std::vector<QByteArray> oneTime;
    /// Drop the one-time prekeys that the server holds for this suite first.
    bool replace = false;

    QJsonObject toJson() const;
    static std::optional<PublishPrekeysRequest> fromJson(const QJsonObject& json);
};

struct FetchPrekeysRequest {
    DeviceAddress owner;
    SuiteId suite = Suite;

    QJsonObject toJson() const;
    static std::optional<FetchPrekeysRequest> fromJson(const QJsonObject& json);
};

/// The reply to `fetch_prekeys`.
struct PrekeyBundle {
    QByteArray signedPrekey;
    /// Empty if they have run out, or the asker has taken too many.
    QByteArray oneTime;

    QJsonObject toJson() const;
    static PrekeyBundle fromJson(const QJsonObject& json);
};

} // namespace sotto::protocol
