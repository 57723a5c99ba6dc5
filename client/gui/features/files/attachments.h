#pragma once

#include "client/gui/state/workspace.h"

class QMimeData;

#include <QCoreApplication>

namespace sotto::gui {

/// The ways in which files enter and leave a chat.
class Attachments {
    Q_DECLARE_TR_FUNCTIONS(Attachments)

public:
    static void choose(Workspace& workspace, const QString& to, QWidget* opener);
    /// Whether a paste or a drop holds local files or a picture.
    static bool areIn(const QMimeData& data);
    /// Asks first: a slip of the hand must not send a file.
    static void offer(Workspace& workspace, const QString& to, const QMimeData& data, QWidget* opener);
    /// What is too long for a message goes as a file.
    static void offerText(Workspace& workspace, const QString& to, const QString& text, QWidget* opener);
    static void save(CoreThread& core, const core::Entry& entry, QWidget* opener);
};

} // namespace sotto::gui
