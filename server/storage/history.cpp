#include "server/storage/history.h"

#include "common/base/encoding.h"

namespace sotto::server {

HistoryPoint HistoryPoint::fromMark(const protocol::Mark& mark) {
    Reader reader(mark);
    return {static_cast<qint64>(reader.u64()), static_cast<qint64>(reader.u64())};
}

void History::add(const HistoryPoint& point) {
    m_lastCommits.insert(point.run, point.commit);
    m_latest = point;
}

History HistoryTable::load() {
    History history;
    for (auto rows = m_database.query("SELECT run, last_commit FROM runs ORDER BY last_commit"); rows.next();)
        history.add({rows.integer(0), rows.integer(1)});
    return history;
}

bool HistoryTable::includes(const HistoryPoint& point) {
    return point.commit <=
           m_database.integer("SELECT last_commit FROM runs WHERE run = ?", point.run).value_or(0);
}

void HistoryTable::record(const HistoryPoint& point) {
    m_database.execute("INSERT INTO runs (run, last_commit) VALUES (?, ?) "
                       "ON CONFLICT (run) DO UPDATE SET last_commit = excluded.last_commit",
                       point.run, point.commit);
}

} // namespace sotto::server
