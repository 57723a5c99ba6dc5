#pragma once

#include "client/gui/features/timeline/timeline_view.h"
#include "client/gui/widgets/controls.h"

namespace sotto::gui {

/// React, reply and more, beside the message that the pointer is on. The keyboard has them in the message's
/// menu.
class HoverBar : public QWidget {
    Q_OBJECT

public:
    explicit HoverBar(TimelineView& view);

    /// Hides it for -1, and for a row that is no message.
    void showAt(int index);

Q_SIGNALS:
    void menuRequested(int index, QPoint globalPosition);

private:
    int index() const;

    TimelineView& m_view;
    QToolButton* m_react;
    QToolButton* m_reply;
    qint64 m_row = 0;
};

} // namespace sotto::gui
