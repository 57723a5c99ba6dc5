#pragma once

#include "common/crypto/types.h"
#include "common/protocol/file_requests.h"
#include "common/protocol/ids.h"

namespace sotto::e2ee {

using protocol::FileId;

/// What a sender says about a file, beside its content.
struct FileDetails {
    QString caption;
    bool formatted = false;
    /// The same for pictures that were sent together.
    std::optional<protocol::MessageId> album;
    // Of a voice note: its length, and its loudness from 0 to 255 at even steps.
    qint64 milliseconds = 0;
    QByteArray waveform;

    bool operator==(const FileDetails&) const = default;
};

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
    std::optional<FileDetails> details;
};

} // namespace sotto::e2ee
