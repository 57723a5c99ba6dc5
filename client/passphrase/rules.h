#pragma once

// What every program asks of a passphrase. The sentences are translated where a catalogue is installed.

#include <QString>

#include <cstdint>

namespace sotto::passphrase {

/// In characters.
inline constexpr qsizetype Shortest = 10;
inline constexpr qsizetype Longest = 4096;

enum class Strength : std::uint8_t { Weak, Fair, Strong };

Strength strengthOf(const QString& passphrase);

/// Why this will not do as a new passphrase. Empty if it will.
QString objectionTo(const QString& passphrase);

/// What its owner may not see in this passphrase, to be told when it does not fit. Mostly empty.
QString unseenPartOf(const QString& passphrase);

} // namespace sotto::passphrase
