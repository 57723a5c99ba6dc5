#pragma once

#include "common/protocol/ids.h"
#include "common/sql/database.h"

#include <QHash>

namespace sotto::server {

/// What a mark holds: a commit, and the run of the server that made it. A run's id is random, so data that
/// was put back either lacks that run or ends it earlier.
struct HistoryPoint {
    qint64 run = 0;
    qint64 commit = 0;

    static HistoryPoint fromMark(const protocol::Mark& mark);
    bool operator==(const HistoryPoint&) const = default;
};

/// The commits that the server's data includes.
class History {
public:
    void add(const HistoryPoint& point);
    bool includes(const HistoryPoint& point) const { return point.commit <= m_lastCommits.value(point.run); }
    const HistoryPoint& latest() const { return m_latest; }

private:
    QHash<qint64, qint64> m_lastCommits;
    HistoryPoint m_latest;
};

class HistoryTable {
public:
    explicit HistoryTable(sql::Database& database) : m_database(database) {}

    History load();
    bool includes(const HistoryPoint& point);
    /// Belongs in the transaction that `point` names.
    void record(const HistoryPoint& point);

private:
    sql::Database& m_database;
};

} // namespace sotto::server
