#pragma once

#include "client/core/api/types.h"
#include "client/gui/state/core_thread.h"

namespace sotto::gui {

/// Where the files of a timeline's entries are.
class FileStatuses : public QObject {
    Q_OBJECT

public:
    explicit FileStatuses(CoreThread& core);

    /// Asks for those of these entries, and forgets all others.
    void follow(const QList<core::Entry>& entries);
    /// Nothing until changed() says that it is known.
    std::optional<core::FileStatus> of(const core::Entry& entry) const;

Q_SIGNALS:
    void changed();

private:
    struct Known {
        core::Entry entry;
        std::optional<core::FileStatus> status;
    };

    void ask(const QList<core::Entry>& entries);

    CoreThread& m_core;
    /// By Entry::row.
    QHash<qint64, Known> m_known;
};

} // namespace sotto::gui
