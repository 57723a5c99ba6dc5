#pragma once

#include "client/gui/features/call/video_stage.h"
#include "client/gui/widgets/controls.h"

namespace sotto::gui {

/// The call's video in a window of its own, which opens with the first picture to show. While the camera is
/// on or a screen is shared it cannot be closed, only made small.
class CallWindow : public QWidget {
    Q_OBJECT

public:
    explicit CallWindow(Calls& calls);

    /// At the user's wish, so it takes the focus.
    void bringForward();

protected:
    void closeEvent(QCloseEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    bool isSending() const;
    bool isSmall() const { return m_stage->arrangement() == VideoStage::Arrangement::Small; }
    void followCall();
    void putAway();
    void refreshButtons();
    void setSmall(bool small);
    void toggleFullScreen();

    Calls& m_calls;
    VideoStage* m_stage;
    QToolButton* m_grid;
    QToolButton* m_fullScreen;
    QToolButton* m_small;
    QByteArray m_largeGeometry;
    VideoStage::Arrangement m_largeArrangement = VideoStage::Arrangement::Speaker;
    /// How many of the others' screens there are, and whether any camera is on: one more opens the window.
    qsizetype m_attractions = 0;
    bool m_wasSending = false;
};

} // namespace sotto::gui
