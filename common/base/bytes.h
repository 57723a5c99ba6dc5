#pragma once

#include "common/base/literals.h"

#include <QByteArray>
#include <QByteArrayView>
#include <QHashFunctions>
#include <QString>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>

namespace sotto {

using ByteView = QByteArrayView;
using MutableBytes = std::span<std::uint8_t>;

inline const std::uint8_t* unsignedData(ByteView bytes) {
    return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

inline MutableBytes mutableBytes(QByteArray& bytes) {
    return {reinterpret_cast<std::uint8_t*>(bytes.data()), static_cast<std::size_t>(bytes.size())};
}

/// A public value of N bytes, such as an id or a hash. Values of different roles do not convert.
template <std::size_t N, typename Role>
struct FixedBytes {
    static constexpr qsizetype Size = N;

    std::array<std::uint8_t, N> bytes{};

    static std::optional<FixedBytes> from(ByteView view) {
        if (view.size() != Size)
            return std::nullopt;
        FixedBytes value;
        std::memcpy(value.bytes.data(), view.data(), N);
        return value;
    }

    /// Accepts exactly 2 N hexadecimal digits.
    static std::optional<FixedBytes> fromHexDigits(ByteView digits) {
        FixedBytes value;
        bool isSound = digits.size() == 2 * Size;
        for (std::size_t index = 0; isSound && index < N; ++index) {
            const char* pair = digits.data() + (2 * index);
            isSound = std::from_chars(pair, pair + 2, value.bytes[index], 16).ptr == pair + 2;
        }
        return isSound ? std::optional(value) : std::nullopt;
    }
    static std::optional<FixedBytes> fromHex(const QString& hex) { return fromHexDigits(hex.toLatin1()); }

    ByteView view() const { return {bytes.data(), Size}; }
    operator ByteView() const { return view(); }
    QByteArray toByteArray() const { return view().toByteArray(); }
    QString toHex() const { return QString::fromLatin1(toByteArray().toHex()); }

    auto operator<=>(const FixedBytes&) const = default;

    friend std::size_t qHash(const FixedBytes& value, std::size_t seed = 0) {
        return qHashBits(value.bytes.data(), N, seed);
    }
};

} // namespace sotto
