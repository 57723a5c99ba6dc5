#pragma once

#include "client/store/tables/table.h"

namespace sotto::store {

enum class PrekeyKind : std::uint8_t { Signed = 1, OneTime = 2 };

struct StoredPrekey {
    SecretBytes secrets;
    Day made = 0;
};

/// The private halves of this device's prekeys.
class PrekeyStore : public Table {
public:
    using Table::Table;

    void add(PrekeyKind kind, ByteView id, ByteView secrets, Day today);
    std::optional<StoredPrekey> find(PrekeyKind kind, ByteView id);
    /// Every profile has a signed prekey.
    StoredPrekey newestSigned();
    void removeOneTime(ByteView id);

    void keepNewestOneTime(int count);
    /// Removes the signed prekeys that had been replaced before `day`.
    void removeSignedReplacedBefore(Day day);

private:
    Tag tagOf(PrekeyKind kind, ByteView id) const;
    std::optional<StoredPrekey> readOne(sql::Rows rows);
};

} // namespace sotto::store
