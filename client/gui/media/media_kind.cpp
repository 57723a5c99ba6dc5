#include "client/gui/media/media_kind.h"

#include "common/base/literals.h"

#include <QTime>

namespace sotto::gui {

MediaKind mediaKindOf(const QString& fileName) {
    const QString ending = u' ' + fileName.section(u'.', -1).toLower() + u' ';
    if (" png jpg jpeg gif webp heic heif avif "_L1.contains(ending))
        return MediaKind::Picture;
    if (" mp4 m4v mov webm mkv "_L1.contains(ending))
        return MediaKind::Video;
    return " mp3 m4a aac ogg oga opus wav flac "_L1.contains(ending) ? MediaKind::Sound : MediaKind::None;
}

MediaKind mediaKindOf(const core::Entry& entry) {
    if (!entry.file)
        return MediaKind::None;
    if (entry.file->width > 0 && entry.file->height > 0)
        return MediaKind::Picture;
    const MediaKind kind = mediaKindOf(entry.file->name);
    if (kind == MediaKind::Sound && !entry.fileDetails().waveform.isEmpty())
        return MediaKind::VoiceNote;
    return kind == MediaKind::Picture ? MediaKind::None : kind;
}

bool fitsInMemory(const core::Entry& entry, bool isKept) {
    return entry.file && entry.file->size <= (isKept ? core::LargestShownFile : core::SmallFileSize);
}

QString playingTime(WallTime time) {
    const QTime clock = QTime(0, 0).addMSecs(static_cast<int>(std::min<WallTime>(time, 24h - 1s).count()));
    return clock.toString(time < 1h ? u"m:ss" : u"H:mm:ss");
}

} // namespace sotto::gui
