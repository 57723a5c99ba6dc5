#pragma once

#include "client/e2ee/limits.h"
#include "client/store/table.h"

namespace sotto::core {

/// How long after the server first stored a message it may be sent again, and how often.
inline constexpr store::Day ResendDays = 30;
inline constexpr int MaxResends = 5;
/// How long ids and old keys are kept. Longer than a mailbox keeps an envelope.
inline constexpr store::Day MemoryDays = 90;

inline constexpr store::Day SignedPrekeyDays = 30;
inline constexpr int OneTimePrekeyStock = 100;
inline constexpr int OneTimePrekeyLow = 20;
/// Private halves kept for one-time prekeys that may have been handed out and not used yet.
inline constexpr int MaxUnusedPrekeys = 1000;

/// Messages kept, unseen, from someone whom the user has neither asked nor accepted.
inline constexpr qint64 MaxHeldMessages = 1000;
inline constexpr qint64 MaxHeldGroupMessages = 20'000;
/// How far one message may move a conversation's Lamport counter, so that none can exhaust it.
inline constexpr qint64 MaxLamportLeap = qint64{1} << 32;
/// How far a restored profile moves it, to write below what others wrote after the backup.
inline constexpr qint64 RestoreLamportLeap = qint64{1} << 24;
/// Envelopes in one transaction: their ids must fit one receipt.
inline constexpr int MaxBatch = e2ee::MaxListedMessages;

} // namespace sotto::core
