#pragma once

#include "client/store/tables/table.h"

namespace sotto::store {

/// Single sealed values, by name.
class SettingStore : public Table {
public:
    using Table::Table;

    /// Empty if it was never set.
    SecretBytes get(const QString& name);
    void set(const QString& name, ByteView value);
};

} // namespace sotto::store
