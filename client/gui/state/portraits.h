#pragma once

#include "client/gui/state/core_thread.h"

#include <QImage>

namespace sotto::gui {

/// People's own pictures, each read from the profile when it is first wanted.
class Portraits : public QObject {
    Q_OBJECT

public:
    static constexpr int Side = 128;

    Portraits(CoreThread& core, const QString& ownName);

    /// Null if there is none, or until changed() says that it has been read. `revision` is
    /// Contact::cardRevision.
    QImage of(const QString& name, qint64 revision);

Q_SIGNALS:
    void changed();

private:
    struct Portrait {
        qint64 revision = -1;
        QImage picture;
    };

    CoreThread& m_core;
    QHash<QString, Portrait> m_portraits;
};

/// The middle square of a picture, drawn anew, so that nothing else in the file, such as a location, goes
/// along. Empty for no path.
Result<QByteArray> avatarFrom(const QString& path);

} // namespace sotto::gui
