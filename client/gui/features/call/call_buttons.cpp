#include "client/gui/features/call/call_buttons.h"

#include "client/core/api/wording.h"

#include <QMenu>

namespace sotto::gui {
namespace {

using ShareKind = platform::Shareable::Kind;

constexpr int WidestShareTitle = 360;

/// `state` gives whether it is down, its icon and its label.
QToolButton* makeCallToggle(Calls& calls, const QString& name, const QKeySequence& keys,
                            const std::function<std::tuple<bool, QIcon, QString>()>& state) {
    QToolButton* button = makeIconButton({}, std::get<QString>(state()), name);
    button->setCheckable(true);
    button->setShortcut(keys);
    const auto refresh = [button, keys, state] {
        const auto [isDown, icon, label] = state();
        button->setChecked(isDown);
        if (button->accessibleName() == label && !button->icon().isNull())
            return;
        button->setIcon(icon);
        button->setAccessibleName(label);
        button->setToolTip(keys.isEmpty() ? label
                                          : u"%1 (%2)"_s.arg(label, keys.toString(QKeySequence::NativeText)));
    };
    QObject::connect(&calls, &Calls::changed, button, refresh);
    refresh();
    return button;
}

} // namespace

QToolButton* CallButtons::mute(Calls& calls) {
    QToolButton* button = makeCallToggle(calls, u"mute"_s, MuteKeys, [&calls] {
        return calls.isMuted() ? std::tuple(true, themedIcon(u"microphone-off"_s, &theme::Colors::dangerText),
                                            tr("Unmute"))
                               : std::tuple(false, themedIcon(u"microphone"_s), tr("Mute"));
    });
    QObject::connect(button, &QToolButton::clicked, &calls, &Calls::setMuted);
    return button;
}

QToolButton* CallButtons::camera(Calls& calls) {
    QToolButton* button = makeCallToggle(calls, u"camera"_s, CameraKeys, [&calls] {
        return calls.video().camera() == CallVideo::Camera::On
                   ? std::tuple(true, themedIcon(u"camera"_s, &theme::Colors::online),
                                tr("Turn the camera off"))
                   : std::tuple(false, themedIcon(u"camera-off"_s), tr("Turn the camera on"));
    });
    QObject::connect(button, &QToolButton::clicked, &calls, [&calls](bool isOn) {
        calls.video().setCamera(isOn ? CallVideo::Camera::On : CallVideo::Camera::Off);
    });
    return button;
}

QToolButton* CallButtons::share(Calls& calls) {
    QToolButton* button = makeCallToggle(calls, u"share"_s, {}, [&calls] {
        return calls.video().shared()
                   ? std::tuple(true, themedIcon(u"screen"_s, &theme::Colors::online), tr("Stop sharing"))
                   : std::tuple(false, themedIcon(u"screen"_s), tr("Share a screen or a window"));
    });
    QObject::connect(button, &QToolButton::clicked, button, [&calls, button] {
        button->setChecked(false);
        if (calls.video().shared())
            calls.video().share(std::nullopt);
        else
            offerShareables(calls, *button);
    });
    return button;
}

void CallButtons::offerShareables(Calls& calls, QToolButton& button) {
    const QList<platform::Shareable> all = platform::shareables();
    // With nothing to choose from, the attempt says why.
    if (all.isEmpty() || all.first().kind == ShareKind::Unchosen) {
        calls.video().share(all.value(0));
        return;
    }
    auto* menu = new QMenu(&button);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    int screens = 0;
    for (platform::Shareable each : all) {
        if (each.kind == ShareKind::Screen)
            each.title = tr("Screen %1 (%2)").arg(++screens).arg(each.title);
        else if (menu->actions().size() == screens)
            menu->addSeparator();
        each.title =
            menu->fontMetrics().elidedText(each.title.simplified(), Qt::ElideMiddle, WidestShareTitle);
        menu->addAction(QString(each.title).replace(u'&', u"&&"_s), &calls,
                        [&calls, each] { calls.video().share(each); });
    }
    // What was chosen for this call must not start in another.
    QObject::connect(&calls, &Calls::ended, menu, &QMenu::close);
    menu->popup(button.mapToGlobal(button.rect().bottomLeft()));
}

QLabel* CallButtons::videoNotice(Calls& calls) {
    QLabel* label = makeLabel({}, "warning", u"videoNotice"_s);
    const auto refresh = [label, &video = calls.video()] {
        QStringList parts;
        if (video.camera() == CallVideo::Camera::On)
            parts.append(tr("Your camera is on."));
        if (const auto& shared = video.shared())
            parts.append(shared->title.isEmpty() ? tr("You are sharing your screen.")
                                                 : tr("You are sharing “%1”.").arg(shared->title));
        if (const auto& problem = video.problem())
            parts.append(core::describe(*problem));
        if (parts.isEmpty() || label->text() != parts.join(u' '))
            showMessage(label, parts.join(u' '));
    };
    QObject::connect(&calls.video(), &CallVideo::changed, label, refresh);
    label->hide();
    return label;
}

} // namespace sotto::gui
