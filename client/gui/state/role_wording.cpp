#include "client/gui/state/role_wording.h"

namespace sotto::gui {

QString RoleWording::of(protocol::TeamRole role) {
    switch (role) {
    case protocol::TeamRole::Owner: return tr("owner");
    case protocol::TeamRole::Admin: return tr("admin");
    case protocol::TeamRole::Colleague: return tr("colleague");
    case protocol::TeamRole::Removed: return tr("removed from the team");
    default: return tr("guest");
    }
}

} // namespace sotto::gui
