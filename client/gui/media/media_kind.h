#pragma once

#include "client/core/api/types.h"

namespace sotto::gui {

enum class MediaKind : std::uint8_t { None, Picture, Video, Sound, VoiceNote };

MediaKind mediaKindOf(const QString& fileName);
/// By its sender's word.
MediaKind mediaKindOf(const core::Entry& entry);
/// Only such a file is shown or played.
bool fitsInMemory(const core::Entry& entry, bool isKept);
/// As 1:05, or 1:02:03.
QString playingTime(WallTime time);

} // namespace sotto::gui
