#pragma once

#include "client/platform/capture/feed.h"
#include "client/voice/video/picture.h"

namespace sotto::hardware {

/// Null if its bytes are too few, or no JPEG of its size.
voice::Picture toPicture(const platform::RawPicture& raw);

/// The computer's cameras, or else the Y4M file that SOTTO_CAMERA names.
QList<platform::Camera> listCameras();
/// The one with that id if it is plugged in, or else the first.
voice::SourceFactory cameraSource(const QByteArray& id);
voice::SourceFactory sharedSource(const platform::Shareable& what);

} // namespace sotto::hardware
