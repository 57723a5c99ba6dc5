#include "server/storage/step_table.h"

#include "common/base/encoding.h"
#include "server/storage/array_text.h"

namespace sotto::server {
namespace {

/// Big-endian, so that the database can compare two.
QByteArray toEightBytes(qint64 value) {
    return Writer(sizeof value).u64(value).take();
}

qint64 fromEightBytes(const QByteArray& bytes) {
    return static_cast<qint64>(Reader(bytes).u64());
}

} // namespace

Step StepTable::of(MailboxId device) {
    Step step;
    if (auto rows = m_database.query("SELECT number, seen_at FROM steps WHERE mailbox = ?", device);
        rows.next())
        step = {fromEightBytes(rows.blob(0)), WallTime(fromEightBytes(rows.blob(1)))};
    const auto found = m_unwritten.find(device);
    const std::optional<Step> newer = found != m_unwritten.end() ? found->second : std::nullopt;
    return newer ? Step{std::max(step.number, newer->number), newer->seenAt} : step;
}

QHash<MailboxId, qint64> StepTable::numbers() {
    QHash<MailboxId, qint64> all;
    for (auto rows = m_database.query("SELECT mailbox, number FROM steps WHERE number > ?", toEightBytes(0));
         rows.next();)
        all.insert(rows.integer(0), fromEightBytes(rows.blob(1)));
    return all;
}

void StepTable::add(MailboxId device) {
    m_database.execute("INSERT INTO steps (mailbox, number, seen_at) VALUES (?, ?, ?)", device,
                       toEightBytes(0), toEightBytes(0));
}

void StepTable::record(MailboxId device, const Step& step) {
    if (std::optional<Step>& known = m_unwritten.try_emplace(device, step).first->second)
        known = Step{std::max(known->number, step.number), std::max(known->seenAt, step.seenAt)};
}

void StepTable::finishTransaction() {
    if (m_unwritten.empty())
        return;
    m_database.isConcurrent() ? writeAtOnce() : writeEach();
    for (const auto& [device, step] : m_unwritten) {
        if (!step)
            m_database.execute("DELETE FROM steps WHERE mailbox = ?", device);
    }
}

void StepTable::writeEach() {
    for (const auto& [device, step] : m_unwritten) {
        if (step) {
            m_database.execute("INSERT INTO steps SELECT mailbox, ?, ? FROM devices WHERE mailbox = ? "
                               "ON CONFLICT (mailbox) DO UPDATE SET number = max(number, excluded.number), "
                               "seen_at = excluded.seen_at",
                               toEightBytes(step->number), toEightBytes(step->seenAt.count()), device);
        }
    }
}

/// The rows that are to be deleted are written too, with no time, which locks them in their turn.
void StepTable::writeAtOnce() {
    std::vector<qint64> devices;
    std::vector<qint64> numbers;
    std::vector<qint64> times;
    for (const auto& [device, step] : m_unwritten) {
        devices.push_back(device);
        numbers.push_back(step.value_or(Step()).number);
        times.push_back(step.value_or(Step()).seenAt.count());
    }
    m_database.execute("INSERT INTO steps SELECT mailbox, int8send(number), int8send(seen_at) "
                       "FROM unnest(?::bigint[], ?::bigint[], ?::bigint[]) s (mailbox, number, seen_at) "
                       "WHERE seen_at = 0 OR (SELECT true FROM devices d WHERE d.mailbox = s.mailbox) "
                       "ORDER BY mailbox ON CONFLICT (mailbox) DO UPDATE "
                       "SET number = greatest(steps.number, excluded.number), seen_at = excluded.seen_at",
                       arrayOf(devices), arrayOf(numbers), arrayOf(times));
}

} // namespace sotto::server
