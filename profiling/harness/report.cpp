#include "profiling/harness/report.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QLocale>

#include <cmath>

namespace sotto::bench {

QString readable(double value) {
    int decimals = 0;
    if (value != std::round(value) && value < 100)
        decimals = value < 1 ? 3 : 2;
    return QLocale(QLocale::English).toString(value, 'f', decimals);
}

void Report::figure(const QString& name, double value, const QString& unit, const QString& remark) {
    if (m_format == Format::Json) {
        const QJsonObject object{{u"name"_s, name}, {u"value"_s, value}, {u"unit"_s, unit}};
        m_output << QJsonDocument(object).toJson(QJsonDocument::Compact) << Qt::endl;
        return;
    }
    m_output << u"%1 %2 %3 %4"_s.arg(name, -44).arg(readable(value), 11).arg(unit, -7).arg(remark).trimmed()
             << Qt::endl;
}

void Report::heading(const QString& title) {
    if (m_format == Format::Text)
        m_output << "\n== " << title << Qt::endl;
}

void Report::note(const QString& line) {
    if (m_format == Format::Text)
        m_output << "    " << line << Qt::endl;
}

} // namespace sotto::bench
