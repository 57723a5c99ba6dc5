#include "client/gui/app/bookmark.h"

#include "client/core/api/conversations.h"

namespace sotto::gui {

Bookmark::Bookmark(CoreThread& core, const Place& stored) : m_core(core), m_stored(stored), m_place(stored) {
    m_saveSoon.setSingleShot(true);
    m_saveSoon.setInterval(2s);
    connect(&m_saveSoon, &QTimer::timeout, this, &Bookmark::save);
}

Bookmark::~Bookmark() {
    save();
}

void Bookmark::moveTo(const Place& place) {
    if (std::exchange(m_place, place) != place && !m_saveSoon.isActive())
        m_saveSoon.start();
}

void Bookmark::save() {
    if (std::exchange(m_stored, m_place) == m_place)
        return;
    // A full disk is reported by the writes that matter.
    m_core.run([place = m_place.encode()](core::Client& client) {
        std::ignore = client.conversations().savePlace(place);
    });
}

} // namespace sotto::gui
