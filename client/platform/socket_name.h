#pragma once

#include <QString>

namespace sotto::platform {

/// What QLocalServer calls the one socket of a folder. Only those who may enter the folder can reach it.
class SocketName {
public:
    explicit SocketName(const QString& folder);
    ~SocketName();
    Q_DISABLE_COPY_MOVE(SocketName)

    /// Valid for as long as this object.
    QString toString() const;

private:
    int m_folder;
};

} // namespace sotto::platform
