#pragma once

#include "client/gui/features/call/calls.h"
#include "client/gui/media/sound_system.h"
#include "client/gui/widgets/sheet.h"

class QComboBox;

namespace sotto::gui {

/// The choice of microphone and loudspeaker, the microphone's level, and push to talk. It shows the level of
/// the call's microphone, and never opens one itself.
class SoundSheet : public Sheet {
    Q_OBJECT

public:
    SoundSheet(Calls& calls, QWidget* opener);

private:
    void addDeviceChoice(SoundWay way, const QString& label, const QString& name);
    void listDevices(QComboBox& box, SoundWay way);
    void addLevelMeter();

    Calls& m_calls;
    SoundSystem m_system;
};

} // namespace sotto::gui
