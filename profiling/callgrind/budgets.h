#pragma once

#include "common/crypto/provider.h"

#include <QJsonObject>
#include <QMap>

namespace sotto::bench {

/// Ir for a call, by the name of the figure.
using Counts = QMap<QString, double>;

/// All that a count depends on besides the source: processor family, compiler, flags and libraries.
QString toolchainOf(const crypto::Provider& provider);

/// A JSON file of the highest Ir allowed for each figure, by toolchain. Its methods throw Failure.
class Budgets {
public:
    /// A file that does not exist yet has no budgets.
    explicit Budgets(QString path);

    bool covers(const QString& toolchain) const { return m_toolchains.contains(toolchain); }

    /// Fails, naming them, if any of `counts` are over their budgets or have none.
    void check(const QString& toolchain, const Counts& counts) const;

    /// Sets the budgets of `counts` a little above them, keeps all others, and writes the file.
    void record(const QString& toolchain, const Counts& counts);

private:
    QString m_path;
    QJsonObject m_toolchains;
};

} // namespace sotto::bench
