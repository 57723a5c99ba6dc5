#pragma once

#include "common/crypto/provider.h"
#include "profiling/harness/report.h"

#include <QCommandLineParser>

#include <functional>
#include <stdexcept>

namespace sotto::bench {

/// Stops a suite. sotto-bench prints the line (the cause, then what to do) and exits with 1.
class Failure : public std::runtime_error {
public:
    explicit Failure(const QString& line) : std::runtime_error(line.toStdString()) {}
};

/// The same for a wrong command line, which exits with 2.
class UsageFailure : public Failure {
public:
    using Failure::Failure;
};

/// A figure is worthless if the work behind it failed, so suites check every result.
inline void ensure(bool holds, const char* failure) {
    if (!holds) [[unlikely]]
        throw Failure(QString::fromUtf8(failure));
}

/// The value in a Result or an optional that only a defect can leave empty.
template <typename Outcome>
auto valueOf(Outcome outcome) {
    if (!outcome)
        throw Failure(u"An operation under measurement failed. Run the tests to find out which."_s);
    return *std::move(outcome);
}

struct SuiteContext {
    /// The one that the programs would use: it honours SOTTO_CRYPTO.
    const crypto::Provider& provider;
    const QCommandLineParser& arguments;
    Report& report;

    /// The value of one of the suite's options. Throws UsageFailure unless it is within the bounds.
    int number(const QString& option, int lowest, int highest) const;
    /// Those of `parts` that partOption() leaves. Throws UsageFailure if it names another.
    QStringList chosen(const QStringList& parts) const;
};

QCommandLineOption partOption(const QStringList& parts);

struct Suite {
    QString name;
    /// One line for --help.
    QString summary;
    QList<QCommandLineOption> options;
    std::function<void(const SuiteContext&)> run;
};

} // namespace sotto::bench
