#pragma once

#include "common/crypto/types.h"
#include "common/protocol/file_requests.h"

namespace sotto::e2ee {

using protocol::FileId;

/// A message that offers a file, which lies encrypted on the server.
struct FileBody {
    static constexpr QLatin1StringView Type{"file"};
    FileId file;
    /// 32 bytes. It is part of the message, and as secret as a message's text.
    QByteArray key;
    /// Of the plaintext.
    qint64 size = 0;
    crypto::Digest sha256;
    /// As the sender gave it: not yet safe as a path.
    QString name;
    /// Zero unless the sender says that it is an image.
    int width = 0;
    int height = 0;
};

} // namespace sotto::e2ee
