#pragma once

#include "client/gui/state/core_thread.h"

#include <QTimer>

namespace sotto::gui {

/// Who is typing in which chat.
class Typists : public QObject {
    Q_OBJECT

public:
    explicit Typists(const CoreThread& core);

    /// Such as "typing…"; empty if nobody is.
    QString describe(const QString& conversation) const;

Q_SIGNALS:
    void changed();

private:
    using Typist = std::pair<QString, QString>;

    void stop(const Typist& typist);

    /// By conversation and name.
    std::map<Typist, QTimer> m_typing;
};

} // namespace sotto::gui
