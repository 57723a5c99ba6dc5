#include "client/gui/features/desktop/appearance.h"

#include <QApplication>
#include <QPalette>

namespace sotto::gui {

Appearance::Appearance(const Preferences& preferences, const platform::Desktop& desktop)
    : m_preferences(preferences),
      m_platformIsDark(QApplication::palette().color(QPalette::Window).lightness() < 128),
      m_systemIsDark(m_platformIsDark) {
    apply();
    connect(&preferences, &Preferences::changed, this, &Appearance::apply);

    desktop.watchDarkMode(*this, [this](std::optional<bool> dark) { notePreference(dark); });
}

void Appearance::notePreference(std::optional<bool> dark) {
    // GNOME reports its light mode as no preference, so once the portal has said dark, the palette that the
    // program started with no longer counts.
    m_platformIsDark = m_platformIsDark && !dark.has_value();
    m_systemIsDark = dark.value_or(m_platformIsDark);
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
