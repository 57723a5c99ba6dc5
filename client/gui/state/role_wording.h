#pragma once

#include "common/protocol/team_role.h"

#include <QCoreApplication>

namespace sotto::gui {

class RoleWording {
    Q_DECLARE_TR_FUNCTIONS(RoleWording)

public:
    /// On a server with a team.
    static QString of(protocol::TeamRole role);
};

} // namespace sotto::gui
