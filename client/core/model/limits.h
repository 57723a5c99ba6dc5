#pragma once

#include "client/e2ee/limits.h"
#include "client/store/tables/table.h"

namespace sotto::core {

/// How often a row is sent again to one device before both ends are told that it is lost.
inline constexpr int MaxResends = 5;
/// The wait before a device that owes a receipt is reminded. It grows fourfold each time.
inline constexpr std::chrono::milliseconds FirstReminderWait = 1min;
inline constexpr std::chrono::milliseconds LongestReminderWait = std::chrono::days(7);
/// Gap rows in one group for what one person wrote while out of it, so that they are no way to go on writing.
inline constexpr int MaxGapsOfOutsider = 20;
/// How long the records of what is confirmed are kept, for a profile that is put back from a copy.
inline constexpr store::Day MemoryDays = 90;

inline constexpr store::Day SignedPrekeyDays = 30;
/// A replaced signed prekey goes once the mailbox has been emptied this long after. A handshake that comes
/// later still is repaired.
inline constexpr store::Day ReplacedPrekeyDays = 7;
/// A device that wrote a message this long after a signed prekey's date had replaced that, so it is not used.
inline constexpr std::chrono::days StalePrekeyAge{2 * SignedPrekeyDays};
/// Skipped keys and spent channels go once the mailbox has been emptied this long after.
inline constexpr std::chrono::days SpentKeyAge{1};
/// Where the server never says that the mailbox is empty, they and replaced prekeys go after this long.
inline constexpr std::chrono::days SpentKeyDeadline{30};

inline constexpr int OneTimePrekeyLow = 20;
/// Private halves kept for one-time prekeys that may have been handed out and not used yet.
inline constexpr int MaxUnusedPrekeys = 1000;

/// Messages kept, unseen, from someone whom the user has neither asked nor accepted.
inline constexpr qint64 MaxHeldMessages = 1000;
inline constexpr qint64 MaxHeldGroupMessages = 20'000;
/// Accounts that one such person can make a profile store, by listing them in invitations.
inline constexpr qint64 MaxStrangersListed = 2000;
/// How far one message may move a conversation's Lamport counter, so that none can exhaust it.
inline constexpr qint64 MaxLamportLeap = qint64{1} << 32;
/// How far a restored profile moves it, to write below what others wrote after the backup.
inline constexpr qint64 RestoreLamportLeap = qint64{1} << 24;
/// Envelopes in one transaction: their ids must fit one receipt.
inline constexpr int MaxBatch = e2ee::MaxListedMessages;
/// Rows or deliveries that are read at once, each of which may hold the longest text.
inline constexpr int MaxPage = 100;

} // namespace sotto::core
