#pragma once

#include <QByteArray>
#include <QString>

#include <chrono>

namespace sotto {

// u"text"_s, "key"_L1, "bytes"_ba and 30s, everywhere inside the project's namespace.
using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

} // namespace sotto
