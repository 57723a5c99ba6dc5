#pragma once

#include "common/base/bytes.h"
#include "common/base/result.h"

#include <QFile>

#include <functional>
#include <memory>

namespace sotto::rsa {

/// Unbuffered. `-` is standard input.
Result<std::unique_ptr<QFile>> openForReading(const QString& path);

/// A file or a pipe, read from front to back with a bounded look ahead.
class Input {
public:
    struct Piece {
        QByteArray bytes;
        /// Nothing follows but the reserve.
        bool last = false;
    };

    /// `-` is standard input.
    static Result<Input> open(const QString& path);
    /// Reads the open `file` from where it stands.
    Input(std::unique_ptr<QFile> file, QString name);

    /// For messages.
    const QString& name() const { return m_name; }
    /// Unknown for a pipe, and for files such as those of /proc, which claim to be empty.
    std::optional<qint64> size() const { return m_size; }
    qint64 position() const { return m_position; }

    /// The next `count` bytes, or all that is left. The view lasts until the next call.
    Result<ByteView> peek(qsizetype count);
    /// Up to `count` bytes, and none of the last `reserve`.
    Result<Piece> take(qsizetype count, qsizetype reserve = 0);

    /// Copies what is left of a pipe to a Spool, and counts positions from there.
    Result<> makeSeekable();
    Result<> seek(qint64 position);

private:
    std::unique_ptr<QFile> m_file;
    QString m_name;
    /// Standard input may be a file that someone has read a part of.
    qint64 m_origin = 0;
    std::optional<qint64> m_size;
    qint64 m_position = 0;
    QByteArray m_ahead;
    bool m_ended = false;
};

/// A file without a name in the temporary folder. It is for ciphertext only.
class Spool {
public:
    static Result<Spool> create();

    Result<> write(ByteView bytes);
    /// All that was written, as an input called `name`.
    Result<Input> replay(const QString& name) &&;

private:
    explicit Spool(std::unique_ptr<QFile> file) : m_file(std::move(file)) {}
    Error writeFailure() const;

    std::unique_ptr<QFile> m_file;
};

/// What is read or copied at a time.
inline constexpr qsizetype StreamChunk = qsizetype{64} * 1024;

/// Where bytes go. An error stops the work.
using Sink = std::function<Result<>(ByteView)>;

/// Passes on what is left of `input`, except its last `reserve` bytes.
Result<> copyRest(Input& input, qsizetype reserve, const Sink& sink);

} // namespace sotto::rsa
