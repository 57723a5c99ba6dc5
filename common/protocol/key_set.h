#pragma once

#include "common/base/encoding.h"

#include <map>

namespace sotto::protocol {

enum class KeyType : std::uint8_t {
    RsaSigning = 1,
    X25519 = 2,
    RsaTransport = 3,
    MlKem768 = 4,
};

/// Public keys of any length, at most one of each type. Types that this version has no name for are kept.
class KeySet {
public:
    KeySet& set(KeyType type, ByteView key);
    /// Empty if there is none.
    QByteArray get(KeyType type) const;

    void writeTo(Writer& writer) const;
    static KeySet readFrom(Reader& reader);

    bool operator==(const KeySet&) const = default;

private:
    std::map<KeyType, QByteArray> m_keys;
};

} // namespace sotto::protocol
