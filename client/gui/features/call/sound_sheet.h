#pragma once

#include "client/gui/features/call/calls.h"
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
    void addDeviceChoice(QAudioDevice::Mode mode, const QString& label, const QString& name);
    void listDevices(QComboBox& box, QAudioDevice::Mode mode) const;
    void addLevelMeter();

    Calls& m_calls;
};

} // namespace sotto::gui
