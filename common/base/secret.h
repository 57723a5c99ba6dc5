#pragma once

#include "common/base/bytes.h"

#include <vector>

namespace sotto {

/// Overwrites memory in a way that the optimiser keeps.
inline void wipe(void* memory, std::size_t size) {
#ifdef __GLIBC__
    explicit_bzero(memory, size);
#else
    std::memset(memory, 0, size);
    asm volatile("" : : "r"(memory) : "memory");
#endif
}

/// A key of N bytes for one role: move-only, unprintable, and wiped when moved from or destroyed.
template <std::size_t N, typename Role>
class Secret {
public:
    static constexpr qsizetype Size = N;

    Secret() = default;
    explicit Secret(std::span<const std::uint8_t, N> bytes) { std::memcpy(m_bytes.data(), bytes.data(), N); }
    Secret(Secret&& other) noexcept : m_bytes(other.m_bytes) { wipe(other.m_bytes.data(), N); }
    Secret(const Secret&) = delete;
    Secret& operator=(const Secret&) = delete;
    ~Secret() { wipe(m_bytes.data(), N); }

    Secret& operator=(Secret&& other) noexcept {
        if (this != &other) {
            m_bytes = other.m_bytes;
            wipe(other.m_bytes.data(), N);
        }
        return *this;
    }

    Secret clone() const { return Secret(span()); }
    ByteView view() const { return {m_bytes.data(), Size}; }
    std::span<const std::uint8_t, N> span() const { return m_bytes; }
    std::span<std::uint8_t, N> writable() { return m_bytes; }

private:
    std::array<std::uint8_t, N> m_bytes{};
};

/// Secret bytes of any length: move-only, and every buffer that held them is wiped when released.
class SecretBytes {
public:
    SecretBytes() = default;
    explicit SecretBytes(qsizetype size) : m_bytes(size) {}
    explicit SecretBytes(ByteView bytes) { append(bytes); }
    SecretBytes(SecretBytes&&) = default;
    SecretBytes& operator=(SecretBytes&& other) noexcept;
    SecretBytes(const SecretBytes&) = delete;
    SecretBytes& operator=(const SecretBytes&) = delete;
    ~SecretBytes() { truncate(0); }

    /// The bytes of a passphrase: UTF-8 in normal form C, so that every keyboard gives the same ones.
    static SecretBytes fromPassphrase(const QString& passphrase);

    SecretBytes clone() const { return SecretBytes(view()); }
    qsizetype size() const { return std::ssize(m_bytes); }
    ByteView view() const { return {m_bytes.data(), size()}; }
    MutableBytes writable() { return m_bytes; }

    void reserve(qsizetype capacity);
    void append(ByteView bytes);
    /// Drops and wipes all from `length` on.
    void truncate(qsizetype length);

private:
    std::vector<std::uint8_t> m_bytes;
};

} // namespace sotto
