#pragma once

#include "client/gui/features/call/calls.h"
#include "client/gui/widgets/sheet.h"
#include "client/hardware/sound_system.h"

class QComboBox;

namespace sotto::gui {

/// The choice of microphone and loudspeaker, the microphone's level, and push to talk. It shows the level of
/// the call's microphone, and never opens one itself.
class SoundSheet : public Sheet {
    Q_OBJECT

public:
    SoundSheet(Calls& calls, QWidget* opener);

private:
    void addDeviceChoice(hardware::SoundWay way, const QString& label, const QString& name);
    void listDevices(QComboBox& box, hardware::SoundWay way);
    void addLevelMeter();

    Calls& m_calls;
    hardware::SoundSystem m_system;
};

} // namespace sotto::gui
