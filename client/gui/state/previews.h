#pragma once

#include "client/gui/media/playback.h"
#include "client/gui/state/core_thread.h"

#include <QCache>
#include <QSet>

namespace sotto::gui {

/// Fetches an entry's file from the user's own server. `done` gets it empty if that fails, and nothing if
/// `receiver` has gone.
void loadFile(CoreThread& core, const core::Entry& entry, QObject* receiver,
              const std::function<void(const QByteArray&)>& done);

/// The small pictures of a timeline, and the first frames of its videos. One is fetched only when it is about
/// to be painted.
class Previews : public QObject {
    Q_OBJECT

public:
    explicit Previews(CoreThread& core);

    /// Whether its sender says that it is a picture or a video, and it is small enough to hold in memory.
    static bool isPicture(const core::Entry& entry, bool isKept);
    /// Null until loaded() says that it is there, and for good if it cannot be shown.
    Still of(const core::Entry& entry);
    /// The same picture or, for an animation, its present frame. It moves for as long as it is asked for.
    QImage frameOf(const core::Entry& entry);
    /// Whether of() has its last word: the picture, or that there is none.
    bool isSettled(const core::Entry& entry) const { return m_stills.contains(entry.id); }

Q_SIGNALS:
    void loaded();

private:
    struct Animation {
        std::unique_ptr<Playback> playback;
        QDeadlineTimer wantedUntil;
    };

    void animate(const core::Entry& entry);

    CoreThread& m_core;
    /// By Entry::id; the cost is in KiB.
    QCache<QString, Still> m_stills;
    QSet<QString> m_loading;
    std::map<QString, Animation> m_animations;
};

} // namespace sotto::gui
