#include "client/gui/state/previews.h"

#include "client/core/api/files.h"
#include "client/gui/images/pictures.h"
#include "client/gui/theme/theme.h"

#include <QFutureWatcher>
#include <QtConcurrentRun>

namespace sotto::gui {

void loadPicture(CoreThread& core, const core::Entry& entry, QSize bounds, QObject* receiver,
                 const std::function<void(const QImage&)>& done) {
    core.ask<QByteArray>(
        receiver,
        [id = entry.id](core::Client& client, const core::Callback<QByteArray>& answer) {
            client.files().fetch(id, answer);
        },
        [bounds, receiver, done](const Result<QByteArray>& content) {
            auto* decoding = new QFutureWatcher<QImage>(receiver);
            QObject::connect(decoding, &QFutureWatcherBase::finished, receiver, [decoding, done] {
                done(decoding->result());
                decoding->deleteLater();
            });
            decoding->setFuture(QtConcurrent::run([bytes = content ? *content : QByteArray(), bounds] {
                return decodePicture(bytes, bounds);
            }));
        });
}

Previews::Previews(CoreThread& core) : m_core(core), m_pictures(qsizetype{32} * 1024) {
    const auto forget = [this](const QList<core::Entry>& entries) {
        for (const core::Entry& entry : entries) {
            if (!entry.file)
                m_pictures.remove(entry.id);
        }
    };
    connect(&core, &CoreThread::entriesRemoved, this, forget);
    connect(&core, &CoreThread::entriesUpdated, this, forget);
}

bool Previews::isPicture(const core::Entry& entry, bool isKept) {
    return entry.file && entry.file->width > 0 && entry.file->height > 0 &&
           entry.file->size <= (isKept ? core::LargestShownFile : core::SmallFileSize);
}

QImage Previews::of(const core::Entry& entry) {
    constexpr qsizetype MostAtOnce = 2;
    if (const QImage* picture = m_pictures.object(entry.id))
        return *picture;
    if (m_loading.size() < MostAtOnce && !m_loading.contains(entry.id)) {
        m_loading.insert(entry.id);
        const QSize bounds = QSize(theme::PictureMaxSide, theme::PictureMaxSide) * 2;
        loadPicture(m_core, entry, bounds, this, [this, id = entry.id](const QImage& picture) {
            m_loading.remove(id);
            m_pictures.insert(id, new QImage(picture), 1 + (picture.sizeInBytes() / 1024));
            Q_EMIT loaded();
        });
    }
    return {};
}

} // namespace sotto::gui
