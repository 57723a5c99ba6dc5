#pragma once

#include "client/decoders/shared/wire.h"
#include "common/base/clock.h"

#include <QDeadlineTimer>
#include <QImage>
#include <QProcess>

namespace sotto::gui {

/// Has a file decoded by a confined process, and trusts nothing that comes back. A bad file merely ends it.
class Decoder : public QObject {
    Q_OBJECT

public:
    enum class Kind : std::uint8_t { Picture, Stream };

    struct Piece {
        WallTime time{};
        /// One of these is set.
        QImage picture;
        QByteArray sound;
    };

    Decoder(Kind kind, const QByteArray& file, QSize bounds, WallTime from = {});
    ~Decoder() override;

    /// Sees to it that so many pieces are on their way.
    void want(int count);
    /// Nothing until the next has come whole.
    std::optional<Piece> take();
    /// Blocks until more may have come.
    void wait();
    /// No piece will follow: it is at its end, has failed, or has been silent too long.
    bool isOver() const { return m_isOver; }
    /// Known once a piece has come. See decoders::PieceHeader::Length.
    WallTime length() const { return m_length; }

private:
    bool isSound(const decoders::PieceHeader& header) const;

    QProcess m_process;
    QSize m_bounds;
    QDeadlineTimer m_patience;
    int m_wanted = 0;
    WallTime m_length{};
    bool m_isOver = false;
};

struct Still {
    /// Null if there is none.
    QImage picture;
    WallTime length{};
};

/// The first picture of a file, no larger than `bounds`. It blocks, and is safe on any thread.
Still decodeStill(Decoder::Kind kind, const QByteArray& file, QSize bounds);
inline QImage decodePicture(const QByteArray& file, QSize bounds) {
    return decodeStill(Decoder::Kind::Picture, file, bounds).picture;
}
/// The same off the window's thread. `done` gets nothing if `receiver` has gone.
void decodeStillLater(Decoder::Kind kind, const std::function<QByteArray()>& read, QSize bounds,
                      QObject* receiver, const std::function<void(const Still&)>& done);

} // namespace sotto::gui
