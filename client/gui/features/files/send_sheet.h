#pragma once

#include "client/core/api/types.h"
#include "client/gui/state/workspace.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// A file on the disk, or what was pasted.
struct Offer {
    QString name;
    QString path;
    QByteArray content;
};

/// Shows what is about to be sent and what it gives away, and takes a caption. Enter sends.
class SendSheet : public Sheet {
    Q_OBJECT

public:
    SendSheet(Workspace& workspace, const QString& to, const QList<Offer>& offers, QWidget* opener);

private:
    QWidget* makePreviews(const QList<Offer>& offers);
    /// Asks again if a picture turns out to be one that cannot be cleaned.
    static void send(CoreThread& core, const QString& to, const Offer& offer, core::Metadata metadata,
                     const core::FileRemarks& remarks, QWidget* opener);
};

} // namespace sotto::gui
