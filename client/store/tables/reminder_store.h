#pragma once

#include "client/store/tables/table.h"
#include "common/base/clock.h"

namespace sotto::store {

struct Reminder {
    WallTime since{};
    std::chrono::milliseconds wait{};
};

/// When to remind each device that owes a receipt.
class ReminderStore {
public:
    explicit ReminderStore(sql::Database& database) : m_database(database) {}

    std::optional<Reminder> find(const PeerDevice& device) {
        sql::Rows rows = m_database.query("SELECT since, wait FROM reminders WHERE peer = ? AND device = ?",
                                          device.peer, device.device);
        if (!rows.next())
            return std::nullopt;
        return Reminder{WallTime(rows.integer(0)), std::chrono::milliseconds(rows.integer(1))};
    }

    void save(const PeerDevice& device, const Reminder& reminder) {
        m_database.execute("REPLACE INTO reminders VALUES (?, ?, ?, ?)", device.peer, device.device,
                           reminder.since.count(), reminder.wait.count());
    }

    void remove(const PeerDevice& device) {
        m_database.execute("DELETE FROM reminders WHERE peer = ? AND device = ?", device.peer, device.device);
    }

private:
    sql::Database& m_database;
};

} // namespace sotto::store
