#pragma once

#include "client/gui/features/call/calls.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// Shows the user what the camera sees, before anyone else does, and lets them choose another.
class CameraSheet : public Sheet {
    Q_OBJECT

public:
    /// Its button joins the call in `conversation`, or starts one, with the camera on.
    CameraSheet(Calls& calls, const QString& conversation, QWidget* opener);

    void done(int result) override;

private:
    void addCameraChoice();
    QString actionText(const QString& conversation) const;

    Calls& m_calls;
};

} // namespace sotto::gui
