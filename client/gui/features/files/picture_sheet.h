#pragma once

#include "client/gui/features/files/picture_view.h"
#include "client/gui/media/playback.h"
#include "client/gui/state/core_thread.h"
#include "client/gui/widgets/sheet.h"

namespace sotto::gui {

/// Shows a message's picture in the whole window, and steps through the others of its chat. It closes if that
/// message goes.
class PictureSheet : public Sheet {
    Q_OBJECT

public:
    PictureSheet(CoreThread& core, const core::Entry& entry, QWidget* opener);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void showEntry(const core::Entry& entry);
    void showFile(const QByteArray& file);
    /// Looks for the picture that this button leads to.
    void findNeighbour(bool isLater);
    void step(bool isLater);

    CoreThread& m_core;
    core::Entry m_entry;
    /// Whatever is under way for m_entry ends with it.
    std::unique_ptr<QObject> m_work;
    // The earlier one, and the later.
    std::array<core::Entry, 2> m_neighbours;
    std::array<QToolButton*, 2> m_steps;
    PictureView* m_view;
    QLabel* m_about;
};

} // namespace sotto::gui
