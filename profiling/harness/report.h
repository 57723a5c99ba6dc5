#pragma once

#include "common/base/literals.h"

#include <QTextStream>

#include <cstdint>

namespace sotto::bench {

/// Prints a suite's results as they come: as aligned text for people, or as one JSON object for each figure.
class Report {
public:
    enum class Format : std::uint8_t { Text, Json };

    /// `output` outlives this object.
    Report(QTextStream& output, Format format) : m_output(output), m_format(format) {}

    /// `name` is dotted and lower-case, and scripts depend on it. `remark` is left out of JSON.
    void figure(const QString& name, double value, const QString& unit, const QString& remark = {});

    /// These two are left out of JSON.
    void heading(const QString& title);
    void note(const QString& line);

private:
    QTextStream& m_output;
    Format m_format;
};

/// A number for people: with separators, and with decimals only while they tell something.
QString readable(double value);

} // namespace sotto::bench
