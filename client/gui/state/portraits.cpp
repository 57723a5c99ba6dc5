#include "client/gui/state/portraits.h"

#include "client/core/api/persona.h"
#include "client/gui/images/pictures.h"

namespace sotto::gui {

Portraits::Portraits(CoreThread& core, const QString& ownName) : m_core(core) {
    connect(&core, &CoreThread::accountChanged, this, [this, ownName] {
        m_portraits[ownName].revision = -1;
        Q_EMIT changed();
    });
}

QImage Portraits::of(const QString& name, qint64 revision) {
    Portrait& portrait = m_portraits[name];
    if (std::exchange(portrait.revision, revision) != revision) {
        m_core.call<QImage>(
            this,
            [name](core::Client& client) {
                const auto bytes = client.persona().avatar(name);
                return bytes && !bytes->isEmpty() ? decodePicture(*bytes, {Side, Side}) : QImage();
            },
            [this, name](const Result<QImage>& picture) {
                m_portraits[name].picture = *picture;
                Q_EMIT changed();
            });
    }
    return portrait.picture;
}

} // namespace sotto::gui
