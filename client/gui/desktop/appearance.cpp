#include "client/gui/desktop/appearance.h"

#include "common/base/literals.h"

#include <QApplication>
#include <QDBusPendingReply>
#include <QPalette>

namespace sotto::gui {
namespace {

constexpr auto PortalService = "org.freedesktop.portal.Desktop"_L1;
constexpr auto PortalPath = "/org/freedesktop/portal/desktop"_L1;
constexpr auto PortalSettings = "org.freedesktop.portal.Settings"_L1;
constexpr auto AppearanceGroup = "org.freedesktop.appearance"_L1;
constexpr auto SchemeKey = "color-scheme"_L1;
constexpr uint NoPreferredScheme = 0;
constexpr uint DarkScheme = 1;

} // namespace

Appearance::Appearance(const Preferences& preferences, QDBusConnection bus)
    : m_preferences(preferences),
      m_platformIsDark(QApplication::palette().color(QPalette::Window).lightness() < 128),
      m_systemIsDark(m_platformIsDark) {
    apply();
    connect(&preferences, &Preferences::changed, this, &Appearance::apply);

    // connect() looks the slot's types up by name, and fails on one that nothing has used yet.
    qRegisterMetaType<QDBusVariant>();
    bus.connect(PortalService, PortalPath, PortalSettings, u"SettingChanged"_s, this,
                SLOT(noteSetting(QString, QString, QDBusVariant)));
    QDBusMessage read = QDBusMessage::createMethodCall(PortalService, PortalPath, PortalSettings, u"Read"_s);
    read << QString(AppearanceGroup) << QString(SchemeKey);
    auto* call = new QDBusPendingCallWatcher(bus.asyncCall(read), this);
    connect(call, &QDBusPendingCallWatcher::finished, this, [this, call] {
        // Read wraps its answer in a second variant.
        if (const QDBusPendingReply<QDBusVariant> reply = *call; reply.isValid())
            noteSetting(AppearanceGroup, SchemeKey, reply.value().variant().value<QDBusVariant>());
    });
}

void Appearance::noteSetting(const QString& group, const QString& key, const QDBusVariant& value) {
    if (group != AppearanceGroup || key != SchemeKey)
        return;
    const uint scheme = value.variant().toUInt();
    // GNOME reports its light mode as no preference, so once the portal has said dark, the palette that the
    // program started with no longer counts.
    m_platformIsDark = m_platformIsDark && scheme == NoPreferredScheme;
    m_systemIsDark = scheme == DarkScheme || m_platformIsDark;
    apply();
}

void Appearance::apply() {
    const Preferences::Values& values = m_preferences.values();
    const bool dark = values.theme == Preferences::Theme::System ? m_systemIsDark
                                                                 : values.theme == Preferences::Theme::Dark;
    const std::pair wanted(dark, values.textSize);
    if (std::exchange(m_applied, wanted) != wanted)
        theme::apply(dark ? theme::Dark : theme::Light, values.textSize);
}

} // namespace sotto::gui
