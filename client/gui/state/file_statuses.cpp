#include "client/gui/state/file_statuses.h"

#include "client/core/api/files.h"

namespace sotto::gui {

FileStatuses::FileStatuses(CoreThread& core) : m_core(core) {
    connect(&core, &CoreThread::fileStatusChanged, this, [this](const QString& message) {
        QList<core::Entry> stale;
        for (const Known& known : std::as_const(m_known)) {
            if (message.isEmpty() || known.entry.id == message)
                stale << known.entry;
        }
        ask(stale);
    });
}

void FileStatuses::follow(const QList<core::Entry>& entries) {
    const QHash<qint64, Known> before = std::exchange(m_known, {});
    QList<core::Entry> added;
    for (const core::Entry& entry : entries) {
        if (!entry.file)
            continue;
        m_known.insert(entry.row, before.value(entry.row, {entry, std::nullopt}));
        if (!before.contains(entry.row))
            added << entry;
    }
    ask(added);
}

std::optional<core::FileStatus> FileStatuses::of(const core::Entry& entry) const {
    const auto known = m_known.constFind(entry.row);
    return known == m_known.cend() ? std::nullopt : known->status;
}

void FileStatuses::ask(const QList<core::Entry>& entries) {
    using Statuses = QHash<qint64, core::FileStatus>;
    if (entries.isEmpty())
        return;
    m_core.call<Statuses>(
        this,
        [entries](core::Client& client) {
            Statuses statuses;
            for (const core::Entry& entry : entries)
                statuses.insert(entry.row, client.files().status(entry));
            return statuses;
        },
        [this](const Result<Statuses>& statuses) {
            for (const auto [row, status] : statuses->asKeyValueRange()) {
                if (const auto known = m_known.find(row); known != m_known.end())
                    known->status = status;
            }
            Q_EMIT changed();
        });
}

} // namespace sotto::gui
