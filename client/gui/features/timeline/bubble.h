#pragma once

#include "client/core/api/types.h"
#include "client/gui/features/timeline/message_text.h"
#include "client/gui/media/media_kind.h"
#include "client/gui/state/player.h"

#include <QCoreApplication>

namespace sotto::gui {

/// A message's bubble. From the top, each only where it applies: the sender, that it is forwarded, a quote, a
/// picture, a file and a note on it, the text, a poll's options, reactions, and the status. A picture with
/// nothing else has no bubble around it. Rectangles and points count from the bubble's top left.
class Bubble {
    Q_DECLARE_TR_FUNCTIONS(Bubble)

public:
    struct Style {
        int maxWidth = 0;
        Qt::LayoutDirection direction = Qt::LeftToRight;
        /// Shown above the message, in groups.
        QString sender;
        bool showsPicture = false;
        bool joinsPrevious = false;
        bool joinsNext = false;
        /// The user's name, whose reaction stands out.
        QString reader;
        /// Shown below a file's name.
        QString fileNote;
        /// In an album, the size that its picture has there.
        QSize tile;

        bool operator==(const Style&) const = default;
    };

    enum class Part : std::uint8_t {
        None,
        Text,
        Quote,
        Picture,
        File,
        Reaction,
        Status,
        Thread,
        Track,
        Option
    };

    /// What changes without a new layout.
    struct Scene {
        TextRange selection;
        QList<TextRange> matches;
        /// Null while it is not there.
        QImage picture;
        Player::State playing;
    };

    struct Chip {
        QString emoji;
        QStringList people;
        QRect rect;
    };

    /// `entry` outlives the bubble.
    Bubble(const core::Entry& entry, const QFont& font);

    void layOut(const Style& style);
    /// Shows more of a text that is cut short, from the next layOut().
    void showMore();
    void paint(QPainter& painter, const QRect& visible, const Scene& scene) const;

    QSize size() const { return m_size; }
    /// Null for a file without a caption.
    MessageText* text() const { return m_text.get(); }
    /// Of a poll.
    const QList<QRect>& options() const { return m_options; }
    /// Whether that picture would need nothing around it, but for its sender's name.
    static bool isBare(const core::Entry& entry, const QString& fileNote);
    /// Null if the bubble has no such part.
    QRect rectOf(Part part) const;
    Part partAt(QPoint point) const;
    const QList<Chip>& chips() const { return m_chips; }

private:
    QRect stack(QSize size, int gap);
    void layOutText(int maxWidth);
    bool isBare() const;
    void layOutBare();
    void layOutFile(int maxWidth);
    void layOutNote(int maxWidth);
    void layOutOptions(int maxWidth);
    int layOutChips(int maxWidth);
    void layOutStatus(int reach, int maxWidth);
    void finishLayout();
    /// Empty for one person.
    static QString chipCount(const Chip& chip);
    QString quoteText() const;
    QString statusText() const;
    QStringList statusIcons() const;
    bool hasFailed() const;

    void paintOutline(QPainter& painter) const;
    void paintQuote(QPainter& painter) const;
    void paintText(QPainter& painter, const QRect& visible, const Scene& scene) const;
    void paintPreview(QPainter& painter, const Scene& scene) const;
    void paintFile(QPainter& painter, const Player::State& playing) const;
    void paintTrack(QPainter& painter, const Player::State& playing) const;
    void paintOptions(QPainter& painter) const;
    void paintChips(QPainter& painter) const;
    void paintStatus(QPainter& painter) const;

    const core::Entry& m_entry;
    QFont m_font;
    QString m_clock;
    Style m_style;
    MediaKind m_media;

    int m_budget;
    int m_wrapWidth = 0;
    std::unique_ptr<MessageText> m_text;

    QSize m_size;
    QRect m_sender;
    QRect m_forwarded;
    QRect m_quote;
    QRect m_picture;
    QRect m_file;
    QRect m_name;
    QRect m_track;
    QRect m_time;
    QRect m_textRect;
    QList<QRect> m_options;
    QRect m_note;
    QRect m_status;
    QList<Chip> m_chips;
};

} // namespace sotto::gui
