#pragma once

#include "common/base/clock.h"
#include "common/sql/database.h"
#include "server/registry/client.h"

#include <QHash>

#include <map>

namespace sotto::server {

struct Step {
    qint64 number = 0;
    /// Zero until the device's first step.
    WallTime seenAt{};
};

/// How far each device says that it has come, and when it was last seen.
/// Steps share their commit with acknowledgements, which must work in a database that cannot grow. So a
/// device has its row from the start, and both values are stored as eight bytes whatever their size.
class StepTable {
public:
    /// What the open transaction has yet to write. Nothing stands for a device that is gone.
    using Unwritten = std::map<MailboxId, std::optional<Step>>;

    StepTable(sql::Database& database, Unwritten& unwritten) : m_database(database), m_unwritten(unwritten) {}

    Step of(MailboxId device);
    /// Those above zero.
    QHash<MailboxId, qint64> numbers();

    void add(MailboxId device);
    /// The number never falls. Does nothing if the device is gone.
    void record(MailboxId device, const Step& step);
    void forget(MailboxId device) { m_unwritten[device].reset(); }

    /// Comes last before the commit, so that all nodes lock these rows in one order.
    void finishTransaction();

private:
    void writeEach();
    void writeAtOnce();

    sql::Database& m_database;
    Unwritten& m_unwritten;
};

} // namespace sotto::server
