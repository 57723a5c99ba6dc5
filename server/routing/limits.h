#pragma once

// The limits of routing, beyond those of the protocol. docs/admins/server.md lists them for admins.

#include "server/storage/file_store.h"

namespace sotto::server {

inline constexpr qint64 KiB = 1024;
inline constexpr qint64 MiB = 1024 * KiB;
inline constexpr qint64 GiB = 1024 * MiB;

/// What an admin can change.
struct Policy {
    /// Nothing lets mail wait until it is fetched.
    std::optional<std::chrono::seconds> retention;
    /// A share holds a bot's 100,000 short messages more than twice over.
    MailQuota quota{128 * MiB, 2 * GiB};
    FilePolicy files{8 * GiB, {100'000, 32 * GiB}, std::nullopt, std::chrono::days(7)};
    /// What one account has written to all rooms: about a million short messages.
    qint64 roomQuota = 2 * GiB;
};

/// For this long, the holder of an old invite is told why it fails.
inline constexpr std::chrono::days ExpiredInviteMemory(90);
/// For this long after a restore, those who had joined since the backup register again without an invite.
inline constexpr std::chrono::days ReadmissionPeriod(90);
inline constexpr auto MaxSweepInterval = 1h;
/// How far the last-seen time of a device that stays connected may lag.
inline constexpr auto LastSeenInterval = 5min;

constexpr std::chrono::milliseconds sweepInterval(std::optional<std::chrono::seconds> retention) {
    return retention ? std::min<std::chrono::milliseconds>(*retention / 2, MaxSweepInterval)
                     : MaxSweepInterval;
}

/// Work that waits for the disk weighs its bytes and this much more.
inline constexpr qint64 JobWeight = 1 * KiB;
/// Past either weight the server stops reading from those who have work waiting. One account's part of a
/// commit is so about 250 short messages, however fast it sends.
inline constexpr qint64 MaxAccountBacklog = 384 * KiB;
inline constexpr qint64 MaxServerBacklog = 32 * MiB;

/// The chunks that one connection may have on their way to or from the disk.
inline constexpr qint64 MaxTransferBacklog = 4 * MiB;
/// Each request or chunk weighs this much more, since even an empty one may wait for the disk.
inline constexpr qint64 TransferWeight = 16 * KiB;

/// What one device may have unacknowledged.
inline constexpr MailAmount DeliveryWindow{512, 1 * MiB};
/// A connection with this much unsent gets no transient envelopes.
inline constexpr qint64 TransientOutputLimit = 256 * KiB;
/// The server stops reading from a connection with this much unsent, and closes it at the second figure.
inline constexpr qint64 OutputPauseLimit = 2 * MiB;
inline constexpr qint64 OutputCloseLimit = 12 * MiB;
inline constexpr qint64 OutputPauseLimitBeforeLogin = 16 * KiB;

/// One more closes that device's oldest.
inline constexpr qsizetype MaxConnectionsPerDevice = 16;
/// Recipient devices refused on one connection and not resumed: four groups of the largest size.
inline constexpr qsizetype MaxRefusedRecipients = 16'000;
inline constexpr int MaxFailedJoinsPerConnection = 10;
inline constexpr qsizetype MaxRequestIdLength = 64;
/// One for each handover of a group that an account signs.
inline constexpr qint64 MaxSlotsPerAccount = 10'000;

/// A little under a day, so that one who starts work at the same hour gets a backup each day.
inline constexpr auto BackupInterval = 20h;

/// How many one-time prekeys one account gets in each period: from one device, and from all.
inline constexpr int MaxPrekeysFromOneDevice = 24;
inline constexpr int MaxPrekeysFromAllDevices = 10'000;
inline constexpr auto PrekeyRatePeriod = 1h;
inline constexpr int LowPrekeyStock = 20;
/// One for each suite that a device record can list.
inline constexpr qsizetype MaxStocksPerDevice = 16;

/// Connections that have sent something but not logged in. One more closes the oldest.
inline constexpr std::size_t MaxStrangers = 2048;
inline constexpr auto LoginDeadline = 60s;

} // namespace sotto::server
