#pragma once

#include <QtGlobal>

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
/// JSON numbers are exact up to here.
inline constexpr qint64 MaxJsonInteger = qint64{1} << 53;

} // namespace sotto::e2ee
