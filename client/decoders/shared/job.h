#pragma once

#include "client/decoders/shared/wire.h"
#include "common/base/bytes.h"

#include <QSize>

namespace sotto::decoders {

/// A decoder's side of the pipes. It ends the process when the window has gone.
struct Job {
    /// Confines the process, and only then reads the file. So load all that is needed before.
    static Job take();

    /// Waits until the window wants it.
    static void give(PieceHeader header, ByteView content = {});
    /// No larger than it is.
    QSize fitted(QSize size) const;

    Request request;
    QByteArray file;
};

} // namespace sotto::decoders
