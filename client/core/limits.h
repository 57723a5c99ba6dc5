#pragma once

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
/// How far one message may move a conversation's Lamport counter, so that none can exhaust it.
inline constexpr qint64 MaxLamportLeap = qint64{1} << 32;
/// Ids in one receipt or one notice of lost messages, and envelopes in one transaction.
inline constexpr qsizetype MaxBatch = 1000;

} // namespace sotto::core
