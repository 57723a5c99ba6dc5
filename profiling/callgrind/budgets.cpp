#include "profiling/callgrind/budgets.h"

#include "profiling/harness/suite.h"

#include <QFile>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QSaveFile>
#include <QSysInfo>

#include <cmath>

namespace sotto::bench {
namespace {

/// Counts move by a per cent or two with hash seeds, keys and the state of the heap.
constexpr double Headroom = 1.08;

} // namespace

QString toolchainOf(const crypto::Provider& provider) {
    QStringList parts{QSysInfo::buildCpuArchitecture(), QStringLiteral(SOTTO_COMPILER),
                      "Qt "_L1 + QLatin1StringView(qVersion())};
    for (const QString& route : provider.description().split(u'\n'))
        parts << route.section(": "_L1, -1);
    parts.removeDuplicates();
    // A library's patch releases must keep to its budgets.
    return parts.join(", "_L1).replace(QRegularExpression(u"(\\d+\\.\\d+)\\.\\d+"_s), u"\\1"_s);
}

Budgets::Budgets(QString path) : m_path(std::move(path)) {
    QFile file(m_path);
    if (!file.exists())
        return;
    const QJsonDocument document =
        QJsonDocument::fromJson(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray());
    if (!document.isObject())
        throw Failure(u"Cannot read %1 as a JSON object. Repair it, or name another file."_s.arg(m_path));
    m_toolchains = document.object();
}

void Budgets::check(const QString& toolchain, const Counts& counts) const {
    if (!covers(toolchain))
        throw Failure(
            u"%1 has no budgets for this toolchain (%2). Add them with --record."_s.arg(m_path, toolchain));
    const QJsonObject budgets = m_toolchains[toolchain].toObject();
    QStringList over;
    for (const auto& [name, count] : counts.asKeyValueRange()) {
        if (const double budget = budgets[name].toDouble(); count > budget)
            over << u"%1 is %2 against %3"_s.arg(name, readable(count), readable(budget));
    }
    if (!over.isEmpty())
        throw Failure(
            u"Over budget: %1. Profile it, or accept the cost with --record."_s.arg(over.join("; "_L1)));
}

void Budgets::record(const QString& toolchain, const Counts& counts) {
    QJsonObject budgets = m_toolchains.value(toolchain).toObject();
    for (const auto& [name, count] : counts.asKeyValueRange())
        budgets[name] = std::ceil(count * Headroom / 10) * 10;
    m_toolchains[toolchain] = budgets;
    QSaveFile file(m_path);
    if (!file.open(QIODevice::WriteOnly) || file.write(QJsonDocument(m_toolchains).toJson()) < 0 ||
        !file.commit())
        throw Failure(u"Cannot write %1: %2. Name another file."_s.arg(m_path, file.errorString()));
}

} // namespace sotto::bench
