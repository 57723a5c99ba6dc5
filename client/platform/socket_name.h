#pragma once

#include "client/platform/handle.h"

#include <QString>

namespace sotto::platform {

/// What QLocalServer calls the one socket of a folder. Other users cannot write to it.
class SocketName {
public:
    explicit SocketName(const QString& folder);
    ~SocketName();
    Q_DISABLE_COPY_MOVE(SocketName)

    /// Valid for as long as this object.
    QString toString() const;

    /// Whether the program at the far end of a QLocalSocket is this user's. If so it may bring its window to
    /// the front.
    static bool trust(qintptr socket);

private:
    Handle m_folder;
};

} // namespace sotto::platform
