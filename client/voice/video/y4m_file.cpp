#include "client/voice/video/y4m_file.h"

#include <QThread>

#include <libyuv/scale.h>

namespace sotto::voice {
namespace {

constexpr qint64 LongestY4mLine = 1024;
constexpr int LongestY4mSide = 8192;
constexpr int WrittenFrameRate = 30;
constexpr auto LongestCameraWait = 100ms;
/// A file that could not be read in time goes on from where it is.
constexpr auto LongestCameraLag = 500ms;

Error notY4m(const QString& reason) {
    return {ErrorCode::Malformed, reason};
}

} // namespace

Result<std::unique_ptr<Y4mReader>> Y4mReader::open(const QString& path) {
    auto file = std::make_unique<QFile>(path);
    if (!file->open(QIODevice::ReadOnly))
        return Error{ErrorCode::FileUnreadable, path + ": "_L1 + file->errorString()};
    return open(std::move(file));
}

Result<std::unique_ptr<Y4mReader>> Y4mReader::open(std::unique_ptr<QIODevice> file) {
    std::unique_ptr<Y4mReader> reader(new Y4mReader(std::move(file)));
    if (const Result<> header = reader->readHeader(); !header)
        return header.error();
    return reader;
}

Result<> Y4mReader::readHeader() {
    if (m_file->isSequential())
        return notY4m(u"it is a pipe"_s);
    const QByteArrayList words = m_file->readLine(LongestY4mLine).simplified().split(' ');
    if (words.first() != "YUV4MPEG2")
        return notY4m(u"it does not begin with YUV4MPEG2"_s);
    QHash<char, QByteArray> fields;
    for (const QByteArray& word : words.sliced(1))
        fields.insert(word.front(), word.sliced(1));
    m_size = {fields['W'].toInt(), fields['H'].toInt()};
    if (m_size.isEmpty() || std::max(m_size.width(), m_size.height()) > LongestY4mSide)
        return notY4m(u"its sides must have 1 to %1 pixels"_s.arg(LongestY4mSide));

    const QSize half((m_size.width() + 1) / 2, (m_size.height() + 1) / 2);
    const QHash<QByteArray, QSize> layouts{
        {"", half},         {"420", half},   {"420jpeg", half}, {"420mpeg2", half},
        {"420paldv", half}, {"444", m_size}, {"mono", {0, 0}},  {"422", {half.width(), m_size.height()}}};
    if (!layouts.contains(fields['C']))
        return notY4m(u"its colours must have 8 bits, as 420, 422, 444 or mono"_s);
    m_colourSize = layouts[fields['C']];
    m_hasFullRange = words.contains("XCOLORRANGE=FULL");

    const QByteArrayList rate = fields['F'].split(':');
    if (const int frames = rate.first().toInt(), seconds = rate.last().toInt(); frames > 0 && seconds > 0)
        m_frameTime = std::max<MediaTime>(MediaTime(1s) * seconds / frames, 1ms);
    m_start = m_file->pos();
    if (!readFrame())
        return notY4m(u"it holds no whole picture"_s);
    m_file->seek(m_start);
    return {};
}

std::optional<Picture> Y4mReader::readFrame() {
    const qint64 lumaSize = qint64{m_size.width()} * m_size.height();
    const qint64 colourSize = qint64{m_colourSize.width()} * m_colourSize.height();
    if (!m_file->readLine(LongestY4mLine).startsWith("FRAME") ||
        m_file->bytesAvailable() < lumaSize + 2 * colourSize)
        return std::nullopt;
    Picture picture(m_size);
    if (m_file->read(reinterpret_cast<char*>(picture.writablePlane(0)), lumaSize) != lumaSize)
        return std::nullopt;
    for (const int plane : {1, 2}) {
        const QByteArray colour = colourSize == 0 ? "\x80"_ba : m_file->read(colourSize);
        const QSize from = m_colourSize.expandedTo({1, 1});
        const QSize to = picture.sizeOf(plane);
        if (colour.size() < colourSize)
            return std::nullopt;
        libyuv::ScalePlane(unsignedData(colour), from.width(), from.width(), from.height(),
                           picture.writablePlane(plane), to.width(), to.width(), to.height(),
                           colourSize == 0 ? libyuv::kFilterNone : libyuv::kFilterBox);
    }
    if (m_hasFullRange)
        picture.limitRange();
    return picture;
}

Result<Picture> Y4mReader::read() {
    auto picture = readFrame();
    if (!picture && m_file->seek(m_start))
        picture = readFrame();
    if (!picture)
        return notY4m(u"it holds no whole picture"_s);
    return *std::move(picture);
}

Result<std::optional<Shot>> FileCamera::next() {
    const MediaTime now = mediaNow();
    const MediaTime due = m_due && *m_due > now - LongestCameraLag ? *m_due : now;
    QThread::usleep(std::clamp<MediaTime>(due - now, {}, LongestCameraWait).count());
    if (due - now > LongestCameraWait)
        return std::optional<Shot>();
    m_due = due + m_file->frameTime();
    if (m_picture.isNull() || !m_isRolling || *m_isRolling) {
        auto picture = m_file->read();
        if (!picture)
            return picture.error();
        m_picture = *std::move(picture);
    }
    return std::optional(Shot{m_picture, due});
}

void Y4mWriter::write(const Showing& showing, MediaTime elapsed) {
    if (showing.picture.isNull())
        return;
    if (m_last.isNull()) {
        if (m_file.open(QIODevice::WriteOnly))
            m_file.write(u"YUV4MPEG2 W%1 H%2 F%3:1 Ip A1:1 C420jpeg\n"_s.arg(showing.fullSize.width())
                             .arg(showing.fullSize.height())
                             .arg(WrittenFrameRate)
                             .toUtf8());
        m_last = showing.picture.scaled(showing.fullSize);
        m_lastTime = showing.time;
    }
    m_length += std::max<MediaTime>(showing.time - std::exchange(m_lastTime, showing.time), {});
    m_length = std::min<MediaTime>(m_length, elapsed + 1s);
    const qint64 number = (m_length * WrittenFrameRate + 500ms) / 1s;
    const Picture picture = showing.picture.scaled(m_last.size());
    for (; m_frames <= number && m_file.isOpen(); ++m_frames) {
        const ByteView bytes = (m_frames == number ? picture : m_last).bytes();
        m_file.write("FRAME\n");
        m_file.write(bytes.data(), bytes.size());
    }
    m_last = picture;
}

Result<> Y4mWriter::commit() {
    if (m_last.isNull() || (m_file.isOpen() && m_file.commit()))
        return {};
    return Error{ErrorCode::FileUnwritable, m_file.fileName() + ": "_L1 + m_file.errorString()};
}

} // namespace sotto::voice
