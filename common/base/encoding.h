#pragma once

// The one binary encoding of all that is signed, hashed, authenticated or sealed: big-endian integers,
// fixed-size values as they are, and anything else behind a 32-bit length.

#include "common/base/secret.h"

#include <QtEndian>

namespace sotto {

template <typename Buffer>
class BasicWriter {
public:
    explicit BasicWriter(qsizetype capacity = 128) { m_buffer.reserve(capacity); }

    BasicWriter& u8(std::uint8_t value) { return integer(value); }
    BasicWriter& u16(std::uint16_t value) { return integer(value); }
    BasicWriter& u32(std::uint32_t value) { return integer(value); }
    BasicWriter& u64(std::uint64_t value) { return integer(value); }
    BasicWriter& flag(bool value) { return u8(value ? 1 : 0); }
    BasicWriter& count(std::integral auto items) { return u32(static_cast<std::uint32_t>(items)); }
    BasicWriter& bytes(ByteView value) { return count(value.size()).raw(value); }
    BasicWriter& text(const QString& value) { return bytes(value.toUtf8()); }

    BasicWriter& raw(ByteView value) {
        m_buffer.append(value);
        return *this;
    }

    Buffer take() { return std::move(m_buffer); }

private:
    template <typename T>
    BasicWriter& integer(T value) {
        const T big = qToBigEndian(value);
        return raw({reinterpret_cast<const char*>(&big), sizeof big});
    }

    Buffer m_buffer;
};

using Writer = BasicWriter<QByteArray>;
using SecretWriter = BasicWriter<SecretBytes>;

/// Reads what a Writer wrote. After a read past the end every read gives zeros and ok() is false, so a
/// parser checks once, before it uses anything. Views point into the input.
class Reader {
public:
    explicit Reader(ByteView input) : m_rest(input) {}

    std::uint8_t u8() { return integer<std::uint8_t>(); }
    std::uint16_t u16() { return integer<std::uint16_t>(); }
    std::uint32_t u32() { return integer<std::uint32_t>(); }
    std::uint64_t u64() { return integer<std::uint64_t>(); }
    bool flag() { return u8() != 0; }
    ByteView bytes() { return raw(u32()); }
    QString text() { return QString::fromUtf8(bytes()); }
    ByteView rest() { return raw(m_rest.size()); }

    /// A number of items to follow. One above `limit` fails the reader and gives 0.
    qsizetype count(qsizetype limit) {
        const qsizetype items = u32();
        m_ok = m_ok && items <= limit;
        return m_ok ? items : 0;
    }

    ByteView raw(qsizetype size) {
        m_ok = m_ok && size <= m_rest.size();
        if (!m_ok)
            return {};
        const ByteView taken = m_rest.first(size);
        m_rest = m_rest.sliced(size);
        return taken;
    }

    /// T is a FixedBytes.
    template <typename T>
    T fixed() {
        return T::from(raw(T::Size)).value_or(T{});
    }

    /// T is a Secret.
    template <typename T>
    T secret() {
        const ByteView taken = raw(T::Size);
        return m_ok ? T(std::span<const std::uint8_t, T::Size>(unsignedData(taken), T::Size)) : T();
    }

    bool ok() const { return m_ok; }
    qsizetype remaining() const { return m_ok ? m_rest.size() : 0; }
    /// All of the input was read, and nothing past it.
    bool finished() const { return m_ok && m_rest.isEmpty(); }

private:
    template <typename T>
    T integer() {
        const ByteView taken = raw(sizeof(T));
        return m_ok ? qFromBigEndian<T>(taken.data()) : T{};
    }

    ByteView m_rest;
    bool m_ok = true;
};

} // namespace sotto
