#pragma once

// A message's signature is a Bloom filter of 1,024 bits. The index keeps each bit of a segment's messages
// together, as a slice, so a search reads only the few slices of what it looks for. Stored segments depend on
// all of this.

#include <QStringView>

namespace sotto::core::signature {

inline constexpr int Slices = 1024;
inline constexpr int FileSlice = 0;
inline constexpr int LinkSlice = 1;
inline constexpr int FirstAuthorSlice = 2;
inline constexpr int FirstTextSlice = 64;
/// From here on, one character is worth searching for: symbols, emoji and unspaced scripts.
inline constexpr char16_t FirstWeighty = 0x2000;

/// Visits two of the slices from `first` up to `end`.
void scatter(quint64 value, int first, int end, const auto& visit) {
    constexpr quint64 Mixer = 0x9e3779b97f4a7c15;
    value *= Mixer;
    value = (value ^ (value >> 32U)) * Mixer;
    for (const quint64 part : {value >> 48U, (value >> 32U) & 0xffffU})
        visit(first + static_cast<int>((part * (end - first)) >> 16U));
}

/// For each three units within a word. So a part of a folded text has no slice that the whole lacks.
void ofText(QStringView folded, const auto& visit) {
    quint64 window = 0;
    int length = 0;
    for (const QChar character : folded) {
        const char16_t unit = character.unicode();
        window = ((window << 16U) | unit) & 0xffff'ffff'ffffU;
        length = unit == u' ' ? 0 : length + 1;
        if (length >= 3)
            scatter(window, FirstTextSlice, Slices, visit);
        if (unit >= FirstWeighty)
            scatter(unit, FirstTextSlice, Slices, visit);
    }
}

void ofAuthor(QStringView folded, const auto& visit) {
    quint64 value = 0;
    for (const QChar character : folded)
        value = (value * 65'599) + character.unicode();
    scatter(value, FirstAuthorSlice, FirstTextSlice, visit);
}

} // namespace sotto::core::signature
