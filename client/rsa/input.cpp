#include "client/rsa/input.h"

#include "client/platform/console.h"
#include "client/rsa/failures.h"

#include <QDir>
#include <QTemporaryFile>

namespace sotto::rsa {
namespace {

QString inputName(const QString& path) {
    return path == u'-' ? u"standard input"_s : path;
}

} // namespace

Result<std::unique_ptr<QFile>> openForReading(const QString& path) {
    const auto mode = QIODevice::ReadOnly | QIODevice::Unbuffered;
    auto file = std::make_unique<QFile>(path);
    if (!(path == u'-' ? file->open(platform::StandardInput, mode) : file->open(mode)))
        return failure::unreadable(inputName(path), file->errorString());
    return file;
}

Result<Input> Input::open(const QString& path) {
    auto file = openForReading(path);
    if (!file)
        return file.error();
    return Input(*std::move(file), inputName(path));
}

Input::Input(std::unique_ptr<QFile> file, QString name)
    : m_file(std::move(file)), m_name(std::move(name)), m_origin(m_file->pos()) {
    if (!m_file->isSequential() && m_file->size() > m_origin)
        m_size = m_file->size() - m_origin;
}

Result<ByteView> Input::peek(qsizetype count) {
    while (m_ahead.size() < count && !m_ended) {
        const qsizetype had = m_ahead.size();
        m_ahead.resize(had + StreamChunk);
        const qint64 got = m_file->read(m_ahead.data() + had, StreamChunk);
        if (got < 0)
            return failure::unreadable(m_name, m_file->errorString());
        m_ahead.resize(had + got);
        m_ended = got == 0;
    }
    return ByteView(m_ahead).first(std::min(count, m_ahead.size()));
}

Result<Input::Piece> Input::take(qsizetype count, qsizetype reserve) {
    const auto ahead = peek(count + reserve + 1);
    if (!ahead)
        return ahead.error();
    const qsizetype available = std::max<qsizetype>(ahead->size() - reserve, 0);
    Piece piece{ahead->first(std::min(count, available)).toByteArray(), available <= count};
    m_ahead.remove(0, piece.bytes.size());
    m_position += piece.bytes.size();
    return piece;
}

Result<> Input::makeSeekable() {
    if (m_size)
        return {};
    auto spool = Spool::create();
    if (!spool)
        return spool.error();
    if (auto copied = copyRest(*this, 0, [&](ByteView bytes) { return spool->write(bytes); }); !copied)
        return copied;
    auto copy = std::move(*spool).replay(m_name);
    if (!copy)
        return copy.error();
    *this = *std::move(copy);
    return {};
}

Result<> Input::seek(qint64 position) {
    if (!m_file->seek(m_origin + position))
        return failure::unreadable(m_name, m_file->errorString());
    m_position = position;
    m_ahead.clear();
    m_ended = false;
    return {};
}

Result<Spool> Spool::create() {
    Spool spool(std::make_unique<QTemporaryFile>());
    if (!spool.m_file->open(QIODevice::ReadWrite))
        return spool.writeFailure();
    return spool;
}

Result<> Spool::write(ByteView bytes) {
    if (!bytes.isEmpty() && m_file->write(bytes.data(), bytes.size()) != bytes.size())
        return writeFailure();
    return {};
}

Result<Input> Spool::replay(const QString& name) && {
    if (!m_file->flush() || !m_file->seek(0))
        return writeFailure();
    return Input(std::move(m_file), name);
}

Error Spool::writeFailure() const {
    return failure::unwritable(u"a temporary file in %1"_s.arg(QDir::tempPath()), m_file->errorString());
}

Result<> copyRest(Input& input, qsizetype reserve, const Sink& sink) {
    while (true) {
        const auto piece = input.take(StreamChunk, reserve);
        if (!piece)
            return piece.error();
        if (auto written = sink(piece->bytes); !written || piece->last)
            return written;
    }
}

} // namespace sotto::rsa
