#pragma once

#include "client/gui/state/core_thread.h"
#include "client/gui/widgets/controls.h"

namespace sotto::gui {

/// Takes the composer's place in a group or a room that the user cannot write to.
class GroupBar : public QWidget {
    Q_OBJECT

public:
    explicit GroupBar(CoreThread& core);

    void setGroup(const core::Group& group);

private:
    QString m_id;
    bool m_isInvited = false;
    QLabel* m_explanation;
    QPushButton* m_join;
    QPushButton* m_decline;
};

} // namespace sotto::gui
