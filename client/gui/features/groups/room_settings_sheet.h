#pragma once

#include "client/core/api/rooms.h"
#include "client/gui/state/workspace.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// What a room's admins decide beside its title and its members.
class RoomSettingsSheet : public Sheet {
    Q_OBJECT

public:
    RoomSettingsSheet(Workspace& workspace, const core::Group& room, QWidget* opener);

private:
    QCheckBox* addSwitch(core::Rooms::Setting setting, const QString& text, const QString& name, bool on);
    void setPicture(const QString& path);
    void change(const std::function<Result<>(core::Rooms&, const QString&)>& work);

    CoreThread& m_core;
    QString m_id;
    QLabel* m_error;
};

} // namespace sotto::gui
