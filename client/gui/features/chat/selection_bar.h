#pragma once

#include "client/gui/features/chat/message_actions.h"

namespace sotto::gui {

/// What can be done with the messages that are picked in a timeline. It shows only while there are some.
class SelectionBar : public QWidget {
    Q_OBJECT

public:
    SelectionBar(TimelineView& timeline, MessageActions& actions);
};

} // namespace sotto::gui
