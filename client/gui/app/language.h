#pragma once

#include <QLocale>
#include <QTranslator>

namespace sotto::gui {

/// Translates the application for as long as it exists, if Sotto has one of the locale's languages. Make it
/// before any widget.
class Language {
public:
    explicit Language(const QLocale& locale);

private:
    QTranslator m_qt;
    QTranslator m_sotto;
};

} // namespace sotto::gui
