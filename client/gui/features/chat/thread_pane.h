#pragma once

#include "client/gui/features/chat/compose_bar.h"
#include "client/gui/features/timeline/timeline_view.h"

namespace sotto::gui {

/// One thread, beside its chat: the message that it stands under, its replies, and a composer of its own.
class ThreadPane : public QWidget {
    Q_OBJECT

public:
    /// `name` is a core::threadName(). It shows the reply with that row and lamport, if one is given.
    ThreadPane(Workspace& workspace, const QString& name, qint64 row, qint64 lamport);

    const QString& name() const { return m_name; }

Q_SIGNALS:
    void closed();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void setThread(const core::Chat& thread);
    void setFollowing(bool following);

    Workspace& m_workspace;
    QString m_name;
    TimelineModel* m_model;
    TimelineView* m_timeline;
    ComposeBar* m_composeBar;
    QCheckBox* m_follow;
};

} // namespace sotto::gui
