#pragma once

#include "client/gui/state/core_thread.h"

#include <QCache>
#include <QImage>
#include <QSet>

namespace sotto::gui {

/// Fetches an entry's picture from the user's own server, and decodes it off the window's thread.
/// `done` gets a null image if that fails, and nothing if `receiver` has gone.
void loadPicture(CoreThread& core, const core::Entry& entry, QSize bounds, QObject* receiver,
                 const std::function<void(const QImage&)>& done);

/// The small pictures of a timeline. One is fetched only when it is about to be painted.
class Previews : public QObject {
    Q_OBJECT

public:
    explicit Previews(CoreThread& core);

    /// Whether its sender says that it is a picture, and it is small enough to hold in memory.
    static bool isPicture(const core::Entry& entry, bool isKept);
    /// Null until loaded() says that it is there, and for good if it cannot be shown.
    QImage of(const core::Entry& entry);
    /// Whether of() has its last word: the picture, or that there is none.
    bool isSettled(const core::Entry& entry) const { return m_pictures.contains(entry.id); }

Q_SIGNALS:
    void loaded();

private:
    CoreThread& m_core;
    /// By Entry::id; the cost is in KiB.
    QCache<QString, QImage> m_pictures;
    QSet<QString> m_loading;
};

} // namespace sotto::gui
