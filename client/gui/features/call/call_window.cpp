#include "client/gui/features/call/call_window.h"

#include "client/gui/features/call/call_buttons.h"

#include <QCloseEvent>
#include <QScreen>
#include <QShortcut>

namespace sotto::gui {
namespace {

using Arrangement = VideoStage::Arrangement;

constexpr QSize CallWindowSize(1000, 720);
constexpr QSize SmallCallWindowSize(340, 320);
constexpr QSize SmallestStage(240, 150);
constexpr int CornerDistance = 24;

} // namespace

CallWindow::CallWindow(Calls& calls)
    : m_calls(calls), m_stage(new VideoStage(calls)), m_grid(makeIconButton({}, tr("Grid"), u"gridView"_s)),
      m_fullScreen(makeIconButton(themedIcon(u"full-screen"_s), tr("Full screen (F11)"), u"fullScreen"_s)),
      m_small(makeIconButton({}, tr("Small window that stays on top"), u"smallWindow"_s)) {
    setObjectName(u"callWindow"_s);
    setAttribute(Qt::WA_ShowWithoutActivating);
    setAttribute(Qt::WA_QuitOnClose, false);
    m_stage->setMinimumSize(SmallestStage);
    QPushButton* hangUp = makeButton(tr("Hang up"), u"hangUp"_s, "danger");
    QBoxLayout* controls = makeColumn({CallButtons::videoNotice(calls)}, 4);
    controls->addLayout(makeRow({CallButtons::mute(calls), CallButtons::camera(calls),
                                 CallButtons::share(calls), nullptr, m_grid, m_fullScreen, m_small, hangUp},
                                4));
    controls->setContentsMargins(10, 8, 10, 8);
    QBoxLayout* column = makeColumn({m_stage}, 0);
    column->setStretch(0, 1);
    column->addLayout(controls);
    setLayout(column);
    resize(CallWindowSize.boundedTo(screen()->availableSize()));

    connect(hangUp, &QPushButton::clicked, &calls, &Calls::hangUp);
    connect(m_grid, &QToolButton::clicked, this, [this] {
        m_stage->setArrangement(m_stage->arrangement() == Arrangement::Grid ? Arrangement::Speaker
                                                                            : Arrangement::Grid);
    });
    m_fullScreen->setShortcut(Qt::Key_F11);
    connect(m_fullScreen, &QToolButton::clicked, this, &CallWindow::toggleFullScreen);
    connect(m_small, &QToolButton::clicked, this, [this] { setSmall(!isSmall()); });
    new QShortcut(Qt::Key_Escape, this, this, [this] {
        if (isFullScreen())
            toggleFullScreen();
    });
    new QShortcut(CloseKeys, this, this, &CallWindow::putAway);
    connect(m_stage, &VideoStage::arrangementChanged, this, &CallWindow::refreshButtons);
    connect(&calls, &Calls::changed, this, &CallWindow::followCall);
    refreshButtons();
    followCall();
}

bool CallWindow::isSending() const {
    return m_calls.video().camera() == CallVideo::Camera::On || m_calls.video().shared();
}

void CallWindow::followCall() {
    const std::optional<voice::CallStatus>& status = m_calls.status();
    if (!status) {
        m_attractions = 0;
        m_wasSending = false;
        hide();
        setWindowState(Qt::WindowNoState);
        if (isSmall())
            setSmall(false);
        return;
    }
    setWindowTitle(tr("Call: %1").arg(m_calls.titleOf(status->conversation)));
    const auto offering = [&status](voice::VideoKind kind) {
        return std::ranges::count_if(status->others,
                                     [kind](const auto& other) { return other.offers[kind]; });
    };
    const qsizetype attractions =
        offering(voice::VideoKind::Screen) + std::min<qsizetype>(offering(voice::VideoKind::Camera), 1);
    const bool beganSending = !std::exchange(m_wasSending, isSending()) && m_wasSending;
    if (std::exchange(m_attractions, attractions) >= attractions && !beganSending)
        return;
    // It must not cover what the user wants to show.
    if (m_calls.video().shared() && !isVisible() && !isSmall())
        setSmall(true);
    show();
}

void CallWindow::bringForward() {
    setWindowState(windowState() & ~Qt::WindowMinimized);
    show();
    raise();
    activateWindow();
}

void CallWindow::closeEvent(QCloseEvent* event) {
    // Not when the program quits, which closes every window.
    if (!event->spontaneous())
        return;
    event->ignore();
    QMetaObject::invokeMethod(this, &CallWindow::putAway, Qt::QueuedConnection);
}

void CallWindow::putAway() {
    if (!isSending())
        hide();
    else if (!isSmall())
        setSmall(true);
}

void CallWindow::changeEvent(QEvent* event) {
    if (event->type() == QEvent::WindowStateChange)
        refreshButtons();
    QWidget::changeEvent(event);
}

void CallWindow::refreshButtons() {
    const auto relabel = [](QToolButton& button, const QString& icon, const QString& label) {
        button.setIcon(themedIcon(icon));
        button.setAccessibleName(label);
        button.setToolTip(label);
    };
    const bool isGrid = m_stage->arrangement() == Arrangement::Grid;
    relabel(*m_grid, isGrid ? u"speaker-view"_s : u"grid"_s, isGrid ? tr("Speaker") : tr("Grid"));
    relabel(*m_fullScreen, u"full-screen"_s,
            isFullScreen() ? tr("Leave full screen (Esc)") : tr("Full screen (F11)"));
    relabel(*m_small, isSmall() ? u"full-screen"_s : u"small-window"_s,
            isSmall() ? tr("Large window") : tr("Small window that stays on top"));
    m_grid->setVisible(!isSmall());
    m_fullScreen->setVisible(!isSmall());
}

void CallWindow::setSmall(bool small) {
    const bool wasVisible = isVisible();
    setWindowState(Qt::WindowNoState);
    if (small) {
        m_largeGeometry = saveGeometry();
        m_largeArrangement = m_stage->arrangement();
    }
    m_stage->setArrangement(small ? Arrangement::Small : m_largeArrangement);
    setWindowFlag(Qt::WindowStaysOnTopHint, small);
    layout()->activate();
    if (small) {
        QRect place({}, SmallCallWindowSize);
        place.moveBottomRight(screen()->availableGeometry().bottomRight() -
                              QPoint(CornerDistance, CornerDistance));
        setGeometry(place);
    } else {
        restoreGeometry(m_largeGeometry);
    }
    setVisible(wasVisible);
}

void CallWindow::toggleFullScreen() {
    setWindowState(windowState() ^ Qt::WindowFullScreen);
}

} // namespace sotto::gui
