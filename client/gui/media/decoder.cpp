#include "client/gui/media/decoder.h"

#include "client/decoders/shared/launch.h"

#include <QCoreApplication>
#include <QFutureWatcher>
#include <QPointer>
#include <QtConcurrentRun>

namespace sotto::gui {
namespace {

using decoders::PieceHeader;

/// For one piece.
constexpr auto DecoderPatience = 30s;
constexpr WallTime LongestRecording = 1000h;
/// Of sound, before the first picture.
constexpr int MostPiecesForAStill = 500;

/// It leaves a core to the window.
QThreadPool& decodingPool() {
    static QPointer<QThreadPool> pool;
    if (!pool) {
        pool = new QThreadPool(QCoreApplication::instance());
        pool->setMaxThreadCount(std::max(QThread::idealThreadCount() - 1, 1));
    }
    return *pool;
}

} // namespace

Decoder::Decoder(Kind kind, const QByteArray& file, QSize bounds, WallTime from)
    : m_bounds(bounds), m_patience(DecoderPatience) {
    const decoders::Request request{file.size(), from.count(), bounds.width(), bounds.height()};
    decoders::launch(m_process,
                     kind == Kind::Picture ? u"sotto-picture-decoder"_s : u"sotto-stream-decoder"_s);
    m_process.write(reinterpret_cast<const char*>(&request), sizeof(request));
    m_process.write(file);
    // One that writes unasked must not fill the window's memory.
    connect(&m_process, &QProcess::readyRead, this, [this] {
        const qint64 largest =
            qint64{sizeof(PieceHeader)} +
            std::max<qint64>(decoders::LargestSoundPiece, qint64{4} * m_bounds.width() * m_bounds.height());
        if (m_process.bytesAvailable() > m_wanted * largest)
            m_process.kill();
    });
}

Decoder::~Decoder() {
    m_process.disconnect(this);
    m_process.kill();
    m_process.waitForFinished();
}

void Decoder::want(int count) {
    if (count <= m_wanted || m_process.state() == QProcess::NotRunning)
        return;
    if (m_wanted == 0)
        m_patience.setRemainingTime(DecoderPatience);
    m_process.write(QByteArray(count - m_wanted, '+'));
    m_wanted = count;
}

bool Decoder::isSound(const PieceHeader& header) const {
    const QSize size(header.width, header.height);
    const bool hasItsSize =
        header.kind == PieceHeader::Picture
            ? !size.isEmpty() && size.boundedTo(m_bounds) == size &&
                  header.size == qint64{4} * size.width() * size.height()
            : header.size >= 0 && header.size <= decoders::LargestSoundPiece && header.size % 4 == 0;
    return m_wanted > 0 && hasItsSize && header.time >= 0 && header.time <= LongestRecording.count();
}

std::optional<Decoder::Piece> Decoder::take() {
    PieceHeader header;
    constexpr qint64 HeaderSize = sizeof(header);
    while (!m_isOver && m_process.peek(reinterpret_cast<char*>(&header), HeaderSize) == HeaderSize) {
        m_isOver = !isSound(header);
        if (m_isOver || m_process.bytesAvailable() < HeaderSize + header.size)
            break;
        m_process.skip(HeaderSize);
        --m_wanted;
        m_patience.setRemainingTime(DecoderPatience);
        Piece piece{WallTime(header.time)};
        if (header.kind == PieceHeader::Picture) {
            piece.picture = QImage(header.width, header.height, QImage::Format_ARGB32_Premultiplied);
            m_process.read(reinterpret_cast<char*>(piece.picture.bits()), header.size);
            return piece;
        }
        piece.sound = m_process.read(header.size);
        if (header.kind != PieceHeader::Length)
            return piece;
        m_length = piece.time;
    }
    m_isOver =
        m_isOver || m_process.state() == QProcess::NotRunning || (m_wanted > 0 && m_patience.hasExpired());
    return std::nullopt;
}

void Decoder::wait() {
    if (m_wanted > 0)
        m_process.waitForReadyRead(static_cast<int>(m_patience.remainingTime()));
}

Still decodeStill(Decoder::Kind kind, const QByteArray& file, QSize bounds) {
    Decoder decoder(kind, file, bounds);
    for (int count = 0; count < MostPiecesForAStill && !decoder.isOver();) {
        decoder.want(2);
        const auto piece = decoder.take();
        if (piece && !piece->picture.isNull())
            return {piece->picture, decoder.length()};
        if (piece)
            ++count;
        else if (!decoder.isOver())
            decoder.wait();
    }
    return {{}, decoder.length()};
}

void decodeStillLater(Decoder::Kind kind, const std::function<QByteArray()>& read, QSize bounds,
                      QObject* receiver, const std::function<void(const Still&)>& done) {
    auto* decoding = new QFutureWatcher<Still>(receiver);
    QObject::connect(decoding, &QFutureWatcherBase::finished, receiver, [decoding, done] {
        done(decoding->result());
        decoding->deleteLater();
    });
    decoding->setFuture(QtConcurrent::run(&decodingPool(), [kind, read, bounds] {
        const QByteArray file = read();
        return file.isEmpty() ? Still() : decodeStill(kind, file, bounds);
    }));
}

} // namespace sotto::gui
