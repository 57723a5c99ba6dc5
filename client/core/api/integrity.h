#pragma once

#include "client/store/transaction.h"
#include "common/base/result.h"

#include <QObject>

namespace sotto::core {

class Changes;
class Session;
struct Context;

struct CheckReport {
    qint64 rows = 0;
    /// Messages, and things done to them, that are lost to damage, and whatever else was found damaged since
    /// the last check.
    qint64 damaged = 0;
};

/// What is known of damage to the profile. Damage is mended wherever it is met, and Changes::problem() then
/// gives RowsDamaged.
class Integrity : public QObject {
public:
    using Tx = store::Transaction<store::ConversationStore, store::DamageStore>;

    Integrity(const Context& context, Changes& changes, Session& session);

    /// Reads the whole profile, and mends it.
    Result<CheckReport> check();
    /// How many damaged rows an export of this conversation lacks, or with no name, a backup or a search.
    Result<qint64> skipped(const QString& conversation = {});
    /// How many damaged rows were met since the profile was opened.
    qint64 met() const;

private:
    void announce(qint64 count);

    const Context& m_context;
    Changes& m_changes;
    Session& m_session;
};

} // namespace sotto::core
