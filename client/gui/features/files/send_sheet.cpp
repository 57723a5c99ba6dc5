#include "client/gui/features/files/send_sheet.h"

#include "client/core/api/files.h"
#include "client/gui/images/pictures.h"
#include "client/gui/media/decoder.h"
#include "client/gui/media/media_kind.h"
#include "client/gui/state/entry_wording.h"
#include "client/gui/widgets/bidi.h"
#include "client/gui/widgets/prompts.h"
#include "client/pictures/metadata.h"
#include "client/platform/disk_file.h"

#include <QFileInfo>
#include <QPainter>
#include <QPainterPath>

namespace sotto::gui {
namespace {

constexpr qsizetype MostPreviews = 9;

/// Up to `size` bytes. Empty if it is no ordinary file.
QByteArray startOfOffer(const Offer& offer, qint64 size) {
    if (offer.path.isEmpty())
        return offer.content.left(size);
    const auto file = platform::DiskFile::openSource(offer.path);
    QByteArray buffer(file ? std::min(size, file->status().size) : 0, Qt::Uninitialized);
    const auto read = file ? file->read(0, mutableBytes(buffer)) : file.error();
    return read ? buffer.left(read->size()) : QByteArray();
}

bool holdsPicture(const Offer& offer) {
    return pictures::isPicture(startOfOffer(offer, pictures::SignatureSize));
}

/// A picture once there is one, and until then the file's name and size.
class OfferPreview : public QWidget {
public:
    OfferPreview(const Offer& offer, int height, bool isWhole)
        : m_name(isolated(offer.name)),
          m_size(EntryWording::fileSize(offer.path.isEmpty() ? offer.content.size()
                                                             : QFileInfo(offer.path).size())),
          m_isWhole(isWhole) {
        setObjectName(u"offerPreview"_s);
        setAccessibleName(m_name + u", "_s + m_size);
        setToolTip(plainToolTip(m_name));
        setFixedHeight(height);
    }

    void setPicture(QImage picture) {
        m_picture = std::move(picture);
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        const QSize shown =
            m_isWhole && !m_picture.isNull() ? m_picture.size().scaled(size(), Qt::KeepAspectRatio) : size();
        QPainterPath box;
        box.addRoundedRect(QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, shown, rect()), 10, 10);
        if (!m_picture.isNull()) {
            paintPicture(painter, box, m_picture);
            return;
        }
        painter.fillPath(box, theme::colors().raised);
        const QPoint middle = rect().center();
        paintIcon(painter, {middle - QPoint(14, 38), QSize(28, 28)}, u"file"_s, theme::colors().accentText);
        painter.setFont(theme::captionFont(font()));
        painter.setPen(theme::colors().text);
        painter.drawText(QRect(0, middle.y() - 4, width(), height()), Qt::AlignHCenter,
                         painter.fontMetrics().elidedText(m_name, Qt::ElideMiddle, width() - 12) + u'\n' +
                             m_size);
    }

private:
    QString m_name;
    QString m_size;
    bool m_isWhole;
    QImage m_picture;
};

} // namespace

SendSheet::SendSheet(Workspace& workspace, const QString& to, const QList<Offer>& offers, QWidget* opener)
    : Sheet(tr("Send files"), u"confirmSheet"_s, opener) {
    const QString what = offers.size() == 1 ? isolated(offers.front().name)
                                            : tr("%n files", nullptr, static_cast<int>(offers.size()));
    QLabel* cleaned =
        makeLabel(tr("Pictures go without their place, author and camera."), "caption", u"cleaned"_s);
    QCheckBox* originals = makeSwitch(tr("Send the originals, with all of that"), u"originals"_s, false);
    QLabel* uncleaned = makeLabel(
        tr("Other files go as they are. A video or a document can tell where it was made, and by whom."),
        "caption", u"uncleaned"_s);
    QLineEdit* caption = makeField(tr("Caption"), u"caption"_s, tr("Add a caption…"));
    QPushButton* cancel = makeButton(Sheet::tr("Cancel"), u"cancel"_s);
    QPushButton* proceed = makeButton(tr("Send"), u"confirm"_s, "primary");
    const QString question = tr("Send %1 to %2?").arg(what, workspace.chats.titleOf(to));
    body().addLayout(makeColumn({makeLabel(question, "", u"question"_s), makePreviews(offers), caption,
                                 cleaned, originals, uncleaned}));
    body().addLayout(makeRow({nullptr, cancel, proceed}));
    const auto pictureCount = std::ranges::count_if(offers, holdsPicture);
    const bool isPasted = offers.front().path.isEmpty();
    cleaned->setHidden(pictureCount == 0 || isPasted);
    originals->setHidden(pictureCount == 0 || isPasted);
    uncleaned->setHidden(pictureCount == offers.size() || isPasted);
    // Three bytes for each, at most.
    caption->setMaxLength(protocol::MaxTextSize / 4);
    caption->setFocus();

    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(proceed, &QPushButton::clicked, this, &QDialog::accept);
    connect(caption, &QLineEdit::returnPressed, this, &QDialog::accept);
    connect(
        this, &QDialog::accepted, opener, [&core = workspace.core, to, offers, originals, caption, opener] {
            const QString text = caption->text().trimmed();
            e2ee::FileDetails details{text, core::formattedFlag(text, core::Markup::Markdown).has_value()};
            if (offers.size() > 1)
                details.album = core.environment().crypto.randomId<protocol::MessageId>();
            for (const Offer& offer : offers)
                send(core, to, offer, originals->isChecked() ? core::Metadata::Keep : core::Metadata::Remove,
                     {std::exchange(details, {.album = details.album})}, opener);
        });
}

QWidget* SendSheet::makePreviews(const QList<Offer>& offers) {
    auto* previews = new QWidget;
    auto* grid = new QGridLayout(previews);
    grid->setContentsMargins({});
    grid->setSpacing(4);
    const int columns = offers.size() > 4 ? 3 : 2;
    for (int place = 0; place < std::min(offers.size(), MostPreviews); ++place) {
        const Offer& offer = offers[place];
        const bool isVideo = mediaKindOf(offer.name) == MediaKind::Video;
        const bool shows = isVideo || holdsPicture(offer);
        auto* preview = new OfferPreview(offer,
                                         offers.size() == 1 && shows ? 220
                                         : offers.size() > 6         ? 84
                                                                     : 110,
                                         offers.size() == 1);
        grid->addWidget(preview, place / columns, place % columns);
        if (shows)
            decodeStillLater(
                isVideo ? Decoder::Kind::Stream : Decoder::Kind::Picture,
                [offer] { return startOfOffer(offer, core::LargestShownFile); },
                QSize(theme::SheetWidth, theme::SheetWidth) * devicePixelRatio(), preview,
                [preview](const Still& still) { preview->setPicture(still.picture); });
    }
    return previews;
}

void SendSheet::send(CoreThread& core, const QString& to, const Offer& offer, core::Metadata metadata,
                     const core::FileRemarks& remarks, QWidget* opener) {
    core.call<core::TransferId>(
        &core,
        [=](core::Client& client) {
            return offer.path.isEmpty() ? client.files().sendBytes(to, offer.name, offer.content, remarks)
                                        : client.files().send(to, offer.path, metadata, remarks);
        },
        [&core, to, offer, remarks, opener = QPointer(opener)](const Result<core::TransferId>& sent) {
            if (sent.is(ErrorCode::Uncleanable) && opener && !offer.path.isEmpty())
                confirmOriginal(opener, sent.error(), [&core, to, offer, remarks, opener] {
                    send(core, to, offer, core::Metadata::Keep, remarks, opener);
                });
            else if (!sent)
                Q_EMIT core.problem(sent.error());
        });
}

} // namespace sotto::gui
