#include "client/gui/app/language.h"

#include "common/base/literals.h"

#include <QCoreApplication>
#include <QLibraryInfo>

namespace sotto::gui {

Language::Language(const QLocale& locale) {
    // English has no catalogue, so QTranslator alone would pass it over for the user's second choice.
    for (const QString& name : locale.uiLanguages()) {
        const QLocale wanted(name);
        if (wanted.language() == QLocale::English)
            return;
        if (!m_sotto.load(wanted, u"sotto"_s, u"_"_s, u":/translations"_s))
            continue;
        QCoreApplication::installTranslator(&m_sotto);
        if (m_qt.load(wanted, u"qtbase"_s, u"_"_s, QLibraryInfo::path(QLibraryInfo::TranslationsPath)))
            QCoreApplication::installTranslator(&m_qt);
        return;
    }
}

} // namespace sotto::gui
