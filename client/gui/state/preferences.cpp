#include "client/gui/state/preferences.h"

#include "client/platform/desktop/notifications.h"
#include "common/base/literals.h"

#include <QDir>
#include <QSettings>

namespace sotto::gui {
namespace {

constexpr std::array ThemeNames{"system"_L1, "light"_L1, "dark"_L1};

int allowedTextSize(int size) {
    return std::clamp(size, theme::MinTextSize, theme::MaxTextSize);
}

} // namespace

Preferences::Preferences(const QString& profileFolder)
    : m_file(QDir(profileFolder).filePath(u"window.ini"_s)) {
    const QSettings file(m_file, QSettings::IniFormat);
    const auto* const name = std::ranges::find(ThemeNames, file.value("theme"_L1).toString());
    if (name != ThemeNames.end())
        m_values.theme = static_cast<Theme>(name - ThemeNames.begin());
    m_values.textSize = allowedTextSize(file.value("textSize"_L1, m_values.textSize).toInt());
    m_values.notify = file.value("notify"_L1, m_values.notify).toBool();
    m_values.notifyWithText = file.value("notifyWithText"_L1, !platform::Notifications::mayBeKept()).toBool();
    m_values.hasQuietHours = file.value("quietHours"_L1).toBool();
    m_values.quietFrom = std::clamp(file.value("quietFrom"_L1, m_values.quietFrom).toInt(), 0, 23);
    m_values.quietUntil = std::clamp(file.value("quietUntil"_L1, m_values.quietUntil).toInt(), 0, 23);
    m_values.closeToTray = file.value("closeToTray"_L1, m_values.closeToTray).toBool();
    m_values.lockAfter = std::clamp<std::chrono::seconds>(1s * file.value("lockAfter"_L1).toInt(), 0s, 24h);
    m_values.locksWithSession = file.value("lockWithSession"_L1, m_values.locksWithSession).toBool();
    m_values.checksSpelling = file.value("spelling"_L1, m_values.checksSpelling).toBool();
    m_values.isMaximized = file.value("maximized"_L1).toBool();
    m_values.sidebarWidth = file.value("sidebarWidth"_L1, m_values.sidebarWidth).toInt();
    m_values.windowSize = file.value("windowSize"_L1, m_values.windowSize).toSize();
}

void Preferences::store(Values values) {
    values.textSize = allowedTextSize(values.textSize);
    if (values == m_values)
        return;
    m_values = values;
    QSettings file(m_file, QSettings::IniFormat);
    file.setValue("version"_L1, 1);
    file.setValue("theme"_L1, ThemeNames.at(static_cast<std::size_t>(values.theme)));
    file.setValue("textSize"_L1, values.textSize);
    file.setValue("notify"_L1, values.notify);
    file.setValue("notifyWithText"_L1, values.notifyWithText);
    file.setValue("quietHours"_L1, values.hasQuietHours);
    file.setValue("quietFrom"_L1, values.quietFrom);
    file.setValue("quietUntil"_L1, values.quietUntil);
    file.setValue("closeToTray"_L1, values.closeToTray);
    file.setValue("lockAfter"_L1, qint64{values.lockAfter.count()});
    file.setValue("lockWithSession"_L1, values.locksWithSession);
    file.setValue("spelling"_L1, values.checksSpelling);
    file.setValue("maximized"_L1, values.isMaximized);
    file.setValue("sidebarWidth"_L1, values.sidebarWidth);
    file.setValue("windowSize"_L1, values.windowSize);
    Q_EMIT changed();
}

} // namespace sotto::gui
