#pragma once

#include "client/store/tables/damage_store.h"

namespace sotto::store {

/// What one pass over a profile has found damaged.
class Findings {
public:
    explicit Findings(DamageStore record) : m_record(record) {}

    /// As DamageStore::add(). Old ratchet keys and prekeys must be erased, so their bytes are never given.
    void note(const QString& source, ByteView bytes = {}, qint64 message = 0) {
        m_record.add(source, bytes, message);
        ++m_count;
    }

    qint64 count() const { return m_count; }

private:
    DamageStore m_record;
    qint64 m_count = 0;
};

} // namespace sotto::store
