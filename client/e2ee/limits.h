#pragma once

#include "common/protocol/limits.h"

#include <QtGlobal>

#include <chrono>

namespace sotto::e2ee {

/// How far one envelope may advance a chain. It bounds the work that a forged header causes; past it the
/// channel is replaced and the messages are sent again.
inline constexpr std::uint32_t MaxSkip = 2000;
/// Keys kept for messages that have not come. Mailboxes keep order, and a gap is asked for again, so few do.
inline constexpr qsizetype MaxSkippedKeys = 256;
/// Channels kept for one peer device, for envelopes that were under way when a new one was opened.
inline constexpr qsizetype MaxChannels = 5;
/// Broken channels remembered, so that a thousand failures on one cause one replacement.
inline constexpr qsizetype MaxBrokenChannels = 32;

/// An ML-KEM exchange begins this many turns after the last, or on the first turn after this long. Even if
/// the first tries are withheld, it is in the root key by the 50th turn.
inline constexpr std::uint32_t TurnsBetweenKems = 42;
inline constexpr std::chrono::hours TimeBetweenKems{1};

inline constexpr qsizetype MaxGroupMembers = 500;
/// After this many, the owner signs a checkpoint, so that a newcomer is sent no more.
inline constexpr std::size_t ChangesPerCheckpoint = 64;
/// The devices of one member that a roster names. With these it stays below MaxRosterSize.
inline constexpr qsizetype MaxCoveredDevices = 16;
inline constexpr qsizetype MaxRosterSize = qsizetype{144} * 1024;
/// Branches of a group's history that one change or message names.
inline constexpr qsizetype MaxGroupHeads = 512;
/// Characters in a title or a display name.
inline constexpr qsizetype MaxLabelLength = 64;
inline constexpr qsizetype MaxAvatarSize = qsizetype{64} * 1024;
/// Bytes of UTF-8: the 255 UTF-16 units that Windows allows.
inline constexpr qsizetype MaxFileNameSize = 1024;
inline constexpr qsizetype MaxWaveformSize = 128;
inline constexpr qsizetype MaxPollOptions = 12;
/// Bytes of UTF-8 in a poll's question, and in one option.
inline constexpr qsizetype MaxQuestionSize = 1000;
inline constexpr qsizetype MaxOptionSize = 300;
/// In one receipt, or one notice of read or lost messages.
inline constexpr qsizetype MaxListedMessages = 1000;
inline constexpr qsizetype MaxListedConversations = 4000;
inline constexpr std::chrono::seconds MaxLifetime = std::chrono::days(366);
using protocol::MaxJsonInteger;

} // namespace sotto::e2ee
