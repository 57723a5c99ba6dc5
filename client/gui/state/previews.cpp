#include "client/gui/state/previews.h"

#include "client/core/api/files.h"
#include "client/gui/media/media_kind.h"
#include "client/gui/theme/theme.h"

#include <QGuiApplication>

namespace sotto::gui {
namespace {

constexpr qsizetype MostLoadingAtOnce = 2;
constexpr std::size_t MostAnimations = 4;
constexpr auto AnimationLingers = 3s;

QSize previewBounds() {
    return QSize(theme::AlbumWidth, theme::AlbumWidth) * std::min(qGuiApp->devicePixelRatio() * 1.25, 2.0);
}

} // namespace

void loadFile(CoreThread& core, const core::Entry& entry, QObject* receiver,
              const std::function<void(const QByteArray&)>& done) {
    core.ask<QByteArray>(
        receiver,
        [id = entry.id](core::Client& client, const core::Callback<QByteArray>& answer) {
            client.files().fetch(id, answer);
        },
        [done](const Result<QByteArray>& content) { done(content ? *content : QByteArray()); });
}

Previews::Previews(CoreThread& core) : m_core(core), m_stills(qsizetype{32} * 1024) {
    const auto forget = [this](const QList<core::Entry>& entries) {
        for (const core::Entry& entry : entries) {
            if (!entry.file) {
                m_stills.remove(entry.id);
                m_animations.erase(entry.id);
            }
        }
    };
    connect(&core, &CoreThread::entriesRemoved, this, forget);
    connect(&core, &CoreThread::entriesUpdated, this, forget);
}

bool Previews::isPicture(const core::Entry& entry, bool isKept) {
    const MediaKind kind = mediaKindOf(entry);
    return (kind == MediaKind::Picture || kind == MediaKind::Video) && fitsInMemory(entry, isKept);
}

Still Previews::of(const core::Entry& entry) {
    if (const Still* still = m_stills.object(entry.id))
        return *still;
    if (m_loading.size() >= MostLoadingAtOnce || m_loading.contains(entry.id))
        return {};
    m_loading.insert(entry.id);
    const auto kind = mediaKindOf(entry) == MediaKind::Video ? Decoder::Kind::Stream : Decoder::Kind::Picture;
    loadFile(m_core, entry, this, [this, kind, id = entry.id](const QByteArray& file) {
        decodeStillLater(
            kind, [file] { return file; }, previewBounds(), this,
            [this, id](const Still& still) {
                m_loading.remove(id);
                m_stills.insert(id, new Still(still), 1 + (still.picture.sizeInBytes() / 1024));
                Q_EMIT loaded();
            });
    });
    return {};
}

QImage Previews::frameOf(const core::Entry& entry) {
    Still still = of(entry);
    if (still.length == WallTime() || mediaKindOf(entry) != MediaKind::Picture)
        return still.picture;
    if (!m_animations.contains(entry.id) && m_animations.size() < MostAnimations)
        animate(entry);
    const auto animation = m_animations.find(entry.id);
    if (animation == m_animations.end())
        return still.picture;
    animation->second.wantedUntil = QDeadlineTimer::Forever;
    const Playback* playback = animation->second.playback.get();
    return playback != nullptr && !playback->frame().isNull() ? playback->frame() : still.picture;
}

void Previews::animate(const core::Entry& entry) {
    m_animations[entry.id];
    loadFile(m_core, entry, this, [this, id = entry.id](const QByteArray& file) {
        const auto animation = m_animations.find(id);
        if (animation == m_animations.end())
            return;
        animation->second.playback =
            std::make_unique<Playback>(Decoder::Kind::Picture, file, previewBounds());
        // One that is in view is asked for after each frame.
        connect(
            animation->second.playback.get(), &Playback::advanced, this,
            [this, id] {
                const auto moved = m_animations.find(id);
                if (moved != m_animations.end() && moved->second.wantedUntil.isForever())
                    moved->second.wantedUntil.setRemainingTime(AnimationLingers);
                else if (moved != m_animations.end() && moved->second.wantedUntil.hasExpired())
                    m_animations.erase(moved);
                Q_EMIT loaded();
            },
            Qt::QueuedConnection);
    });
}

} // namespace sotto::gui
