#include "client/gui/state/typists.h"

#include "client/core/api/conversations.h"
#include "client/core/api/typing.h"

namespace sotto::gui {

Typists::Typists(const CoreThread& core) {
    connect(&core, &CoreThread::typing, this, [this](const QString& conversation, const QString& name) {
        const auto [found, isNew] = m_typing.try_emplace({conversation, name});
        if (isNew)
            connect(
                &found->second, &QTimer::timeout, this, [this, typist = found->first] { stop(typist); },
                Qt::QueuedConnection);
        found->second.start(core::Typing::Duration);
        Q_EMIT changed();
    });
    connect(&core, &CoreThread::entriesAdded, this, [this](const QList<core::Entry>& entries) {
        for (const core::Entry& entry : entries)
            stop({entry.conversation, entry.from});
    });
}

void Typists::stop(const Typist& typist) {
    if (m_typing.erase(typist) > 0)
        Q_EMIT changed();
}

QString Typists::describe(const QString& conversation) const {
    QStringList names;
    for (const auto& [typist, timer] : m_typing) {
        if (typist.first == conversation)
            names << typist.second;
    }
    if (names.isEmpty())
        return {};
    if (!core::isGroupId(conversation))
        return tr("typing…");
    return names.size() == 1 ? tr("%1 is typing…").arg(names.front()) : tr("several people are typing…");
}

} // namespace sotto::gui
