#pragma once

// The controls that the call's bar and its window both have. Each follows the call by itself.

#include "client/gui/features/call/calls.h"
#include "client/gui/widgets/controls.h"

namespace sotto::gui {

inline constexpr QKeyCombination MuteKeys(Qt::ControlModifier | Qt::ShiftModifier, Qt::Key_M);
inline constexpr QKeyCombination CameraKeys(Qt::ControlModifier | Qt::ShiftModifier, Qt::Key_Y);

class CallButtons {
    Q_DECLARE_TR_FUNCTIONS(CallButtons)

public:
    static QToolButton* mute(Calls& calls);
    static QToolButton* camera(Calls& calls);
    static QToolButton* share(Calls& calls);
    /// Says that the camera is on and what is shared, or why either has stopped. Otherwise it is hidden.
    static QLabel* videoNotice(Calls& calls);

private:
    static void offerShareables(Calls& calls, QToolButton& button);
};

} // namespace sotto::gui
